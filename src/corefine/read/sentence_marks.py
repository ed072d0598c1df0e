"""What ends a sentence, for the stages that must tell without a parser."""

STOPS = ".!?"
CLOSERS = "\"')"
"""These may follow the stop. Typographic quotes are left to each stage, since most have made them plain."""
LEADING_ABBREVIATIONS = "mr mrs ms dr prof rev hon sen rep gov gen lt col sgt capt mt vs"
"""A name follows these, so their full stop ends nothing. A change here changes what an index holds."""
NOTE_NUMBERS = r"\d{1,3}(?:(?:, ?|[-–])\d{1,3}){0,9}"
"""A pattern for what points to notes or references: 7, or 2,4-6."""
