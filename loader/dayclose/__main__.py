from dayclose.cli import main

main()
