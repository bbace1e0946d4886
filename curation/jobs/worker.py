"""The worker process: Huey's consumer, with a sweep beside it."""

import contextlib
import logging
import os
import sys
import threading
import time

from django.db import close_old_connections

from curation.jobs.models import Queue
from curation.jobs.queues import runner
from curation.jobs.services import jobs_sweep

logger = logging.getLogger(__name__)

THREADS = {Queue.SHORT: 2, Queue.LONG: 1, Queue.TRAINING: 1}
# A curator's next key comes before any job.
NICENESS = {Queue.SHORT: 8, Queue.LONG: 14, Queue.TRAINING: 19}


def work(queue: Queue) -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS[queue])
    if queue == Queue.TRAINING and sys.platform == "linux":  # It then yields at once to any key.
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    threading.Thread(target=_sweep_forever, args=[queue], daemon=True).start()
    huey = runner(queue).huey
    huey.create_consumer(workers=THREADS[queue], periodic=False, max_delay=0.2).run()


def _sweep_forever(queue: Queue) -> None:
    while True:
        try:
            jobs_sweep(queue)
        except Exception:
            logger.exception("The sweep failed")
            close_old_connections()
        time.sleep(1)
