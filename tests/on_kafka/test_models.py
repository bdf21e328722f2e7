"""Promotion and rollback through the topic, under a running worker."""

from tests.on_kafka.rig import tables


def test_a_promotion_and_its_rollback_restate_a_running_workers_table(rig, cli, events):
    worker, clean = rig.worker().says("active"), rig.clean_run(events[:40])
    rig.produce(events[:40])

    cli("models", "promote", "elo", "--set", "k=20", "--set", "home_edge=75")
    clean.promote("elo", k=20, home_edge=75)
    rig.produce(events[40:60])
    clean.send(*events[40:60])
    rig.assert_equal_to(clean)
    never_promoted = tables(rig.clean_run(events[:60]))
    assert tables(clean)["elo"] != never_promoted["elo"]

    # From a store that has never seen the promotion: the topic holds the history.
    cli("models", "roll-back", "elo", "--store", rig.folder / "elsewhere")
    clean.roll_back("elo")
    rig.assert_equal_to(clean)
    assert tables(rig.open("worker", kafka="")) == never_promoted
    assert [record["cause"] for record in rig.raw_feed() if record["kind"] == "restated"] == [
        "models",
        "models",
    ]
    assert "no promotion left" in cli.error("models", "roll-back", "elo")
    worker.stop()
    assert rig.open("worker").verify().ok
