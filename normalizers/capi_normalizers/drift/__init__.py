"""The main job: comparing two sets of objects, and the views of its verdicts."""
