"""Start the workers, serve until told to stop, and end them."""

from collections.abc import Callable
from functools import partial

from corefine.run.settings import Settings
from corefine.run.worker import Job
from corefine.serve.answers import prepare
from corefine.serve.app import make_app
from corefine.serve.crew import Crew
from corefine.serve.listening import Listener


def run_service(
    listener: Listener, settings: Settings, workers: int, queue: int, on_ready: Callable[[], None]
) -> None:
    job = Job.new(settings)
    with listener.bound, Crew(workers, partial(prepare, job)) as crew:
        app = make_app(crew, job, queue, needs_token=bool(listener.token))
        crew.wait_until_ready()
        on_ready()
        listener.serve(app)
