"""The one exception that users are meant to see."""


class CorefineError(Exception):
    """A problem that the user can fix. The message is one line: the bad value, the cause and the fix."""


class CorrectionWarning(UserWarning):
    """A correction was not applied. The message says which, and why."""


def check_choice(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise CorefineError(f"There is no {what} {value!r}. Choose {', '.join(choices)}.")
