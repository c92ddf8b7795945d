"""A real `tieback serve` process."""

import os
import subprocess
import sys

from tests.fakes.driver import wait_for
from tests.support.site import CODE

TIEBACK = [sys.executable, "-c", "from bot.cli import main; main()"]


def environment(home, **more):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("TIEBACK_")}
    return {
        **inherited,
        "PYTHONPATH": os.pathsep.join(sys.path),
        "TIEBACK_HOME": str(home),
        "LANG": "C.UTF-8",
        **more,
    }


class Server:
    def __init__(self, home, *fakes, command=TIEBACK, **settings):
        self.home, self.fakes, self.log = home, fakes, home.with_suffix(".log")
        self.command, self.settings = command, settings

    def launch(self):
        settings = {name: value for fake in self.fakes for name, value in fake.env.items()} | self.settings
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve"], env=environment(self.home, **settings), stderr=log
            )

    def __enter__(self):
        self.launch()
        try:
            for fake in self.fakes:
                fake.wait_until_listening()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def admin_code(self):
        wait_for(lambda: CODE.search(self.log.read_text()))
        return CODE.findall(self.log.read_text())[-1]
