from kg_verify.cli import main

main()
