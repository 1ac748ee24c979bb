import asyncio
import re
from itertools import islice

import pytest

from bot import screening
from bot.app import open_app
from bot.errors import Refusal
from bot.headlines import store, training
from bot.headlines.importer import fit_keys, is_known_corpus, key_of, packed_hashes, screen
from bot.headlines.service import HeadlineRequest
from bot.headlines.stylebook import known_copies, name_for_card, stylebook
from models.headlines.parsing import split_line
from models.headlines.training import learnable
from tests.headlines.conftest import headline_model
from tests.stored import cut_short, rows, saved_model

MONOCLE = "WOW!!! Rapper Zorbo Quux Shows Off His New Monocle At The Airport!!! (Pics)"
SENATE = "The Senate Votes On The Budget Bill After A Long Debate"
OWN = [
    ("line 1", MONOCLE),
    ("line 3", "Singer Zorbina Gets Arrested After A Party"),
    ("line 4", SENATE),
]
COPY = ["votes", "on", "the", "budget", "bill", "after", "a", "long"]


async def test_an_operators_corpus_is_screened_masked_and_picked_up_by_a_running_bot(
    app, home, book, short_starter
):
    running = app.headlines
    await running.write()
    async with open_app(home) as terminal:
        first = await terminal.headlines.import_lines("own.txt", OWN)
        saved = saved_model(home, "headline")
        again = await terminal.headlines.import_lines("own.txt", [(n, t.upper()) for n, t in OWN])
    assert (first.added, first.rejected, again.added, again.unchanged) == (1, 2, 0, 1)
    assert first.problems == (
        "Left out line 3: crude, or on a subject such as crime, sex or illness.",
        "Left out line 4: not light celebrity gossip.",
    )
    told = [
        story.text for story in islice(await running.stories(HeadlineRequest(about="monocle")), 30)
    ]
    assert any(re.search("Shows Off (His|Her) New Monocle", text) for text in told)
    assert "Zorbo" not in str(told)
    assert headline_model(home).copies.copied(COPY, book.lexicon)
    assert saved_model(home, "headline") == saved
    assert re.findall("Monocle|Zorbina|Senate", repr(rows(home))) == ["Monocle"]


async def test_a_dry_run_counts_the_same_and_stores_nothing(app, home):
    saved = saved_model(home, "headline")
    report = await app.headlines.import_lines("own.txt", [*OWN, OWN[0]], dry_run=True)
    assert (report.added, report.rejected, report.duplicates) == (1, 2, 1)
    assert (await app.headlines.imported_lines(), saved_model(home, "headline")) == (0, saved)


@pytest.mark.parametrize("texts", [[MONOCLE.upper(), SENATE, "Another"], None], ids=["some", "all"])
async def test_removed_lines_are_unlearned(app, home, book, short_starter, texts):
    await app.headlines.import_lines("own.txt", OWN)
    assert await app.headlines.remove_lines(texts) == 1
    model = headline_model(home)
    assert "monocle" not in {step.word for step in model.ngrams.steps}
    assert not model.copies.copied(COPY, book.lexicon)


def test_the_real_corpus_is_known_and_cannot_be_copied_though_none_of_it_is_kept(shared_data, book):
    text = (shared_data / "import" / "headlines.txt").read_text(encoding="utf-8")
    assert is_known_corpus("\ufeff" + text.replace("\n", "\r\n").replace("'", "’"))
    assert not is_known_corpus(f"{MONOCLE}\n" * 20_000)
    copies = known_copies()
    for line in [line for line in text.splitlines() if key_of(line) not in fit_keys()][::50]:
        words = [token.lower() for token in book.masker.mask(split_line(line).body)]
        assert copies.copied(words, book.lexicon), line
        assert packed_hashes(line) is None or len(line) > 400


def test_a_word_added_to_the_shared_lists_reaches_every_path(tmp_path, monkeypatch):
    def passes():
        stylebook.cache_clear()
        screening.word_list.cache_clear()
        book = stylebook()
        learned, kept = learnable([MONOCLE], book), len(screen(OWN).kept)
        return [
            learned,
            kept,
            len(book.subjects_in("monocle")),
            name_for_card("xmonoclex") == "xmonoclex",
        ]

    assert all(passes())
    words = tmp_path / "words.toml"
    words.write_text(
        screening.WORDS.read_text("utf-8").replace('slur = """', 'slur = """monocle,'), "utf-8"
    )
    monkeypatch.setattr(screening, "WORDS", words)
    try:
        assert not any(passes())
    finally:
        stylebook.cache_clear()
        screening.word_list.cache_clear()


async def test_a_saved_model_is_not_trained_again(app, monkeypatch):
    monkeypatch.delattr(training, "train_to")
    assert (await app.headlines.write()).text


async def test_a_damaged_model_is_trained_again(app, home, short_starter):
    cut_short(home, saved_model(home, "headline"), 1000)
    assert (await app.headlines.write()).text
    assert headline_model(home).leads


async def test_a_failed_fit_is_not_tried_again_for_each_request(app, home):
    children = []

    async def killed(job, *_):
        children.append(job)
        raise ChildProcessError

    app.files.delete(saved_model(home, "headline"))
    app.run_in_worker = killed
    for _ in range(3):
        with pytest.raises((ChildProcessError, Refusal)):
            await app.headlines.write()
    assert len(children) == 1


async def test_the_old_model_serves_while_a_new_one_is_fitted(app):
    fitting = asyncio.Event()

    async def never_ends(*_):
        fitting.set()
        await asyncio.Future()

    await app.headlines.write()
    app.run_in_worker = never_ends
    await store.add_lines(app.db, {1: MONOCLE}, {})
    refit = asyncio.create_task(app.fitted_headlines.refresh())
    await fitting.wait()
    assert await app.fitted_headlines.is_ready()
    assert (await app.headlines.write()).text
    refit.cancel()
