from bot.channels import terminal
from bot.messages import File, Outgoing


def test_text_and_file_names_stay_text_in_a_terminal(tmp_path):
    assert "\x1b" not in terminal.render(Outgoing("", "", "\x1b[2Jname"))
    saved = [terminal.save(File("../x.csv", b"1"), tmp_path) for _ in range(2)]
    assert sorted(saved) == sorted(tmp_path.iterdir())
