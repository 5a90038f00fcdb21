from houseedge.cli.main import main

main()
