from estimation.cli import main

main()
