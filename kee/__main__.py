from kee.cli import main

main(prog_name="kee")
