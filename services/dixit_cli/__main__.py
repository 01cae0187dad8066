from dixit_cli.main import main

main(prog_name="dixit-host")
