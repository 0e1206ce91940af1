"""The small parts that tasks and agents are both made of. They are plain Python, which the engine can compile."""
