from newshive.cli import main

main()
