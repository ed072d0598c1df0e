"""The report, served to a reader who judges and corrects."""
