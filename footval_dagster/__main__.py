from footval_dagster.cli.main import main

main()
