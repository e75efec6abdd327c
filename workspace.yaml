load_from:
  - python_module: footval_dagster.definitions
