"""Speed, measured beside a peer in one run. `python -m benchmarks` reruns all."""
