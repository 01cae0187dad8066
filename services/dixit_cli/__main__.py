from dixit_cli.main import main

# The gateway's workers import this file.
if __name__ == "__main__":
    main(prog_name="dixit-host")
