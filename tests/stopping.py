"""Stop a run by Ctrl-C, or between any two changes to its folder."""

import signal
from pathlib import Path

from corefine.run.output import LOCK


class Killed(BaseException):
    pass


def hear_ctrl_c():
    """A background job ignores it, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def stop_at_change(monkeypatch, step, error=Killed):
    """Raise in place of the `step`-th rename or removal, which are what change the folder's state."""
    steps = iter(range(step, -1, -1))
    for name, real in (("replace", Path.replace), ("rename", Path.rename), ("unlink", Path.unlink)):

        def counted(path, *args, real=real, **kwargs):
            if path.name != LOCK and next(steps, 0) == 0:
                raise error
            return real(path, *args, **kwargs)

        monkeypatch.setattr(Path, name, counted)
