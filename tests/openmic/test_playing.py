"""A round as its players see it."""

import pytest

from bot.openmic.rounds import Length, Stage
from bot.tiers import Tier
from tests.club import text_of
from tests.openmic.table import ANNS, BOBS, custom_ids, said
from tests.servers.scene import assert_inert, with_review_channel
from tests.stored import holds

DAY = 86_400


async def test_two_members_and_the_bot_make_a_round_in_one_message(club, table):
    await table.start()
    first = table.message.id
    assert "finish the joke" in table.text
    assert "Writing closes <t:" in table.text
    entered = await table.write(club.ann, "a first try")
    assert entered.response.ephemeral
    await table.write(club.ann, ANNS.lower() + ".")
    await table.write(club.bob, BOBS)
    await table.wait(0)
    assert "2 players so far" in table.text

    await table.close(Stage.WRITING)
    assert not {"umbrella", "penguin", "ann", "bob"} & set(table.text.split())
    anns, bobs = await table.votes(club.ann, BOBS), await table.votes(club.bob, ANNS)
    assert (len(anns), len(bobs)) == (2, 2)
    assert ANNS not in "".join(anns)
    assert ANNS in "".join(bobs)
    assert not {"ann", "bot", "Tight"} & set(" ".join(bobs).split())
    await table.votes(club.manager, ANNS)

    await table.close(Stage.VOTING)
    assert f"🥇 **ann**\n> {ANNS}\n🥈 **bob**\n> {BOBS}\n🥉 **The bot**" in table.text
    assert "All of you beat the bot!" in table.text
    assert [message.id for message in club.general.history()] == [first]
    assert "#2** of 3. You beat the bot!" in said(await table.press(club.bob, "mine"))
    assert "Open mic wins\n**ann** · 1" in said(await club.bob.slash(club.general, "top"))

    await table.press(club.manager, "again")
    assert "finish the headline" in table.text


async def test_a_winning_headline_is_printed_with_its_authors_name(club, table, monkeypatch):
    printed, draw = [], club.app.headlines.winner_card
    spy = lambda *words: printed.append(words) or draw(*words)  # noqa: E731
    monkeypatch.setattr(club.app.headlines, "winner_card", spy)
    await table.to_result(kind="headline")
    assert [words[1:3] for words in printed] == [(ANNS.upper(), "ann")]
    assert [file.filename for file in table.message.attachments] == ["winner.png"]


async def test_with_no_entries_it_closes_quietly(club, table):
    await table.start(length="all day")
    first = table.message.id
    await table.write(club.ann, ANNS)
    assert "no line" in said(await table.write(club.ann, ""))
    await table.close(Stage.WRITING, Length.ALL_DAY)
    assert "Nobody entered" in table.text
    assert table.message.id == first
    assert not await club.app.openmic.any_unfinished()


async def test_without_votes_the_lines_are_shown_and_nobody_wins(club, table):
    await table.to_voting()
    await table.close(Stage.VOTING)
    assert "No winner" in table.text
    assert f"**ann**\n> {ANNS}" in table.text
    assert await club.app.openmic.wins(club.guild.id, 0, 5) == []


async def test_what_comes_after_a_deadline_is_told_so(club, table):
    await table.start()
    await table.write(club.ann, ANNS)
    form = await table.press(club.bob, "write")
    await table.close(Stage.WRITING)
    late = said(await club.bob.submit_modal(form, {"line": BOBS}))
    assert "Writing has closed" in late
    assert BOBS in late
    ballot = await table.vote(club.bob)
    await table.close(Stage.VOTING)
    await club.bob.click(ballot, label="Good")
    assert "too late" in text_of(ballot)


async def test_moderators_start_rounds_until_that_is_opened_to_all(club, table):
    assert "a moderator starts them" in said(await club.ann.slash(club.general, "openmic"))
    await club.set(open_mic_for_all=True)
    await club.ann.slash(club.general, "openmic")
    second = (await club.bob.slash(club.general, "openmic")).response
    assert second.ephemeral
    assert custom_ids(second) == custom_ids(table.message)
    await club.set(disabled={"openmic"})
    assert "turned that off" in said(await table.start(length="all day"))
    assert len(table.messages()) == 1


async def test_a_stopped_line_is_told_in_private_and_can_be_reworded(club, table):
    await table.start()
    stopped = await table.write(club.ann, "A fucking umbrella")
    assert stopped.response.ephemeral
    assert "too strong for this channel" in said(stopped)
    form = await club.ann.click(stopped.response, label="Reword it")
    assert "A fucking umbrella" in str(form.modal)
    assert "You are in" in said(await club.ann.submit_modal(form, {"line": ANNS}))
    assert "still stands" in said(await table.write(club.ann, "A fucking umbrella"))


async def test_a_link_or_another_players_very_line_is_refused(club, table):
    await table.start()
    for line in "See www.example.com", "discord.gg/abc", "[x](https://e.test)":
        assert "Leave out the link" in said(await table.write(club.ann, line))
    assert "You are in" in said(await table.write(club.ann, ANNS))
    assert "Changed" in said(await table.write(club.ann, ANNS.upper()))
    assert "already in this round" in said(await table.write(club.bob, ANNS))


async def test_a_hosts_prompt_is_screened_and_signed_and_all_text_stays_text(
    club, table, monkeypatch
):
    refused = await table.start(prompt="The worst fucking boat")
    assert refused.followups[0].ephemeral
    assert not club.general.history()
    await club.set(tier=Tier.EDGY)
    monkeypatch.setattr("bot.screening.tier_of", lambda texts, _: [Tier.CLEAN] * len(texts))
    odd = "@everyone <@1> **b** || [x](y) שלום مرحبا 👩‍👩‍👧"
    await table.start(prompt=odd)
    assert "Prompt by mia" in table.text
    assert_inert(said(await table.write(club.ann, odd)))
    await table.close(Stage.WRITING)  # one line alone needs no vote
    assert "the result" in table.text
    assert_inert(table.text.replace("**ann**", ""))


async def test_a_line_is_hidden_if_the_channel_has_become_stricter(club, table):
    await club.set(tier=Tier.EDGY)
    await table.start()
    assert "You are in" in said(await table.write(club.ann, "A damn umbrella"))
    await club.set(tier=Tier.CLEAN)
    await table.close(Stage.WRITING)
    assert "damn" not in "".join(await table.votes(club.bob))
    await table.close(Stage.VOTING)
    assert "damn" not in table.text


async def test_entries_and_votes_are_exported_deleted_and_swept(club, table):
    await table.to_result()
    privacy, ann, bob = club.app.privacy, str(club.ann.id), str(club.bob.id)
    exported = await privacy.export(bob)
    assert [row["text"] for row in exported["openmic_entries"]] == [BOBS]
    assert len(exported["openmic_votes"]) == 2

    await table.wait(8 * DAY)
    await club.app.openmic.sweep()
    exported = await privacy.export(bob)
    assert exported["openmic_entries"] == exported["openmic_votes"] == []
    assert await club.app.openmic.wins(club.guild.id, 0, 5) == [("ann", 1)]
    assert await club.app.openmic.wins(club.guild.id, club.app.clock() - 7 * DAY, 5) == []

    assert holds(club.home, ANNS)
    await privacy.forget(ann, opt_out=True)
    assert not holds(club.home, ANNS)
    await table.start()
    assert "You have opted out" in said(await table.write(club.ann, ANNS))


@pytest.mark.parametrize("kind", ["joke", "headline"])
async def test_a_moderator_keeps_the_winner_in_a_tap(club, table, kind):
    await table.to_result(kind=kind)
    assert "A moderator or the winner" in said(await table.press(club.bob, "keep"))
    assert "Kept!" in said(await table.press(club.manager, "keep"))
    ((joke, _, _),) = await club.app.boards.own_jokes(club.guild.id, str(club.ann.id))
    assert joke.text.lower().endswith(ANNS.lower())
    assert "already" in said(await table.press(club.manager, "keep"))


async def test_the_winners_own_tap_goes_to_review(club, table):
    await table.to_result()
    assert "Ask a moderator" in said(await table.press(club.ann, "keep"))
    review = await with_review_channel(club)
    assert "Sent to the moderators" in said(await table.press(club.ann, "keep"))
    assert ANNS in text_of(review.last_message)


async def test_a_daily_round_starts_once_a_day_until_it_is_turned_off(club, table):
    assert "Manage Server" in said(await club.ann.slash(club.general, "openmic", daily="9"))
    assert "cannot read" in said(await table.start(daily="teatime"))
    assert "every day at 18:30 (Europe/Paris" in said(
        await table.start(daily="6:30 pm", zone="Paris")
    )
    assert "at 18:30 Europe/Paris" in said(await club.manager.slash(club.general, "settings show"))
    daily = await club.app.openmic.schedule_of(club.guild.id)
    await table.wait(club.app.openmic.next_round(daily) - club.app.clock())
    for days in 1, 2:
        await club.env.advance_time(65)
        assert len(table.messages()) == days
        assert "Writing closes" in table.text
        await table.wait(DAY)
    await club.env.advance_time(35)
    await table.start(daily="off")
    await table.wait(DAY)
    await club.env.advance_time(35)
    assert len(table.messages()) == 3


async def test_a_new_stage_moves_down_a_busy_channel(club, table):
    await table.to_voting()
    for _ in range(5):
        await club.ann.send(club.general, "Chatter")
    await table.close(Stage.VOTING)
    assert [message.id for message in table.messages()] == [club.general.last_message.id]


async def test_a_lost_channel_stops_the_daily_round_and_keeps_the_win(club, table):
    review = await with_review_channel(club)
    await table.start(daily="9:00")
    await table.to_voting()
    await table.votes(club.bob, ANNS)
    await club.bot.http.delete_channel(club.general.id)
    await table.wait(DAY)
    await club.env.advance_time(35)
    assert len(table.messages(review)) == 1
    assert "It stopped because the channel is gone" in "".join(map(text_of, review.history()))
    assert await club.app.openmic.schedule_of(club.guild.id) is None
    assert await club.app.openmic.wins(club.guild.id, 0, 5) == [("ann", 1)]
