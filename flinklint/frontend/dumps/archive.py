"""A history server archive: the REST responses of one job, each as a string of JSON.

Most of it is the cluster's environment and configuration. Only the options named here are read.
"""

import re

from flinklint.frontend.dumps import rest_job
from flinklint.frontend.dumps.values import Document, Value
from flinklint.generator import options
from flinklint.generator.checkpointing import DISABLED_INTERVAL
from flinklint.generator.configuration import Configuration
from flinklint.job import Deployment, Job

_CHECKPOINT_NUMBERS = {
    "timeout": options.CHECKPOINT_TIMEOUT,
    "min_pause": options.CHECKPOINT_MIN_PAUSE,
    "max_concurrent": options.MAX_CONCURRENT_CHECKPOINTS,
    "tolerable_failed_checkpoints": options.TOLERABLE_CHECKPOINT_FAILURES,
    "aligned_checkpoint_timeout": options.ALIGNED_CHECKPOINT_TIMEOUT,
}


def read_job(dump: Value, deployment: Deployment) -> Job:
    responses = {}
    for entry in dump["archive"].items():
        if path := re.fullmatch(r"/jobs/[0-9a-f]{32}(/.*|)", entry["path"].text()):
            responses[path[1]] = entry
    job = responses.get("") or responses.get("/plan")
    if job is None:
        raise dump["archive"].error(
            "The archive has no entry `/jobs/:id`, so it holds no JobGraph.",
            "Give the archive of a job, which is named after the job's ID.",
        )
    configuration = Configuration()
    if cluster := responses.get("/jobmanager/config"):
        _read_chaining(_response(cluster), configuration)
    if checkpoints := responses.get("/checkpoints/config"):
        _read_checkpointing(_response(checkpoints), configuration)
    return rest_job.read_job(_response(job), deployment, configuration)


def _response(entry: Value) -> Value:
    return Document(entry["json"].quoted()).root


def _read_chaining(cluster: Value, configuration: Configuration) -> None:
    for entry in cluster.items():
        if options.current_key(entry["key"].text()) == options.CHAINING.key:
            enabled = entry["value"].text().lower() != "false"
            configuration.set(options.CHAINING.key, enabled, entry["value"].origin)


def _read_checkpointing(checkpoints: Value, configuration: Configuration) -> None:
    interval = checkpoints.get("interval")
    if interval is None:  # the response is an error where the job takes no checkpoints
        return
    origin = interval.origin
    period = 0 if interval.integer(0) == DISABLED_INTERVAL else interval.integer()
    configuration.set(options.CHECKPOINT_INTERVAL.key, period, origin)
    for key, option in _CHECKPOINT_NUMBERS.items():
        if number := checkpoints.get(key):
            configuration.set(option.key, number.integer(0), origin)
    if (mode := checkpoints.get("mode")) and mode.text().upper() == "AT_LEAST_ONCE":
        configuration.set(options.CHECKPOINT_MODE.key, "AT_LEAST_ONCE", origin)
    if (unaligned := checkpoints.get("unaligned_checkpoints")) and unaligned.boolean():
        configuration.set(options.UNALIGNED_CHECKPOINTS.key, True, origin)
        # Flink accepted the job, whatever its partitioners.
        configuration.set(options.FORCE_UNALIGNED_CHECKPOINTS.key, True, origin)
