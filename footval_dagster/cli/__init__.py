"""The footval command: thin fronts on decisions/, pipeline/ and store/."""
