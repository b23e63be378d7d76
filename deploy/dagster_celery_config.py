"""The workers' Celery settings. dagster-celery imports this module by name from the folder that a worker starts in."""

import os

broker_url = result_backend = os.environ["PROCMINE_REDIS_URL"]

# A run that a busy worker had reserved would wait behind the current one, and be stranded if that worker died.
worker_disable_prefetch = True
worker_prefetch_multiplier = 1

# A fresh process for each run returns its memory, and keeps nothing of one client for the next.
worker_max_tasks_per_child = 1
worker_proc_alive_timeout = 60
