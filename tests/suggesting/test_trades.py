from prompts.catalog import catalog


def test_every_trade_has_a_name(matcher):
    assert {f"trades.{trade.replace(' ', '_')}" for trade in matcher.encoder.labels["trade"]} <= set(
        catalog()
    )
