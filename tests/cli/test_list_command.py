from tests.support import run_json


def test_a_table_named_after_another_game_lists_a_tables_options(tmp_path):
    table = tmp_path / "go.toml"
    table.write_text('moves = ["stop", "go"]\npayoffs = [[1, -1], [-1, 1]]\n')
    (game,) = run_json("list", table)["games"]
    assert [option["name"] for option in game["options"]] == ["first_to", "rounds", "stop", "noise"]
