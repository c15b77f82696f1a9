"""Runs BatchSegmenter on a local Ray with two workers: ray_job.py MODEL LINES.json OUTPUT.json"""

import json
import os
import socket
import sys
from pathlib import Path

if __name__ == "__main__":
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("This starts Ray, so it runs only in a network namespace that has nothing but loopback.")

    import ray

    from spacy_morphseg import BatchSegmenter

    model, source, output = sys.argv[1:]
    lines = json.loads(Path(source).read_text())
    add_morphs = BatchSegmenter(model, fields=["morphs", "stem"])

    class Worker:
        """Actors, unlike tasks, are sure to be two processes."""

        def __call__(self, batch):
            return add_morphs(batch) | {"worker": [os.getpid()] * len(batch["text"])}

    ray.init(address="local", num_cpus=2, include_dashboard=False, object_store_memory=100 * 2**20)
    try:
        items = [{"number": number, "text": line} for number, line in enumerate(lines)]
        corpus = ray.data.from_items(items, override_num_blocks=8)
        pool = ray.data.ActorPoolStrategy(size=2, max_tasks_in_flight_per_actor=1)
        ray.data.DataContext.get_current().wait_for_min_actors_s = 300
        results = {
            "tasks": corpus.map_batches(add_morphs, batch_format="pyarrow", batch_size=5).take_all(),
            "actors": corpus.map_batches(Worker, compute=pool, batch_size=5).take_all(),
        }
        Path(output).write_text(json.dumps(results, default=lambda array: array.tolist()))
    finally:
        ray.shutdown()
