from scorecard.cli.commands import main

main()
