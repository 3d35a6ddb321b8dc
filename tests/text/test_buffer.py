import re

from hypothesis import given, settings
from hypothesis import strategies as st

from mlirls.text.buffer import Encoding, TextBuffer

TEXTS = st.text("ab\r\n\fé\u2028\ufeff😀", max_size=30)
UNITS = {
    Encoding.UTF8: lambda text: len(text.encode()),
    Encoding.UTF16: lambda text: len(text.encode("utf-16-le")) // 2,
    Encoding.UTF32: len,
}


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(TEXTS, st.sampled_from(Encoding), st.lists(st.tuples(st.integers(0, 40), st.integers(0, 9), TEXTS), max_size=4))
def test_it_agrees_with_a_plain_string(text, encoding, edits):
    buffer, original, total = TextBuffer(text, encoding, block_size=3), text, None
    for start, length, new in edits:
        start, end = min(start, len(text)), min(start + length, len(text))
        change = buffer.replace(start, end, new)
        total = total.then(change) if total else change
        text = text[:start] + new + text[end:]
    assert buffer.text == text
    if total:
        assert original[: total.start] + text[total.start : total.new_end] + original[total.old_end :] == text
    lines = re.split(r"\r\n|\r|\n", text)
    starts = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text))]
    assert [buffer.line(number) for number in range(buffer.line_count)] == lines
    for number, (start, line) in enumerate(zip(starts, lines, strict=True)):
        for count in range(len(line) + 1):
            position = number, UNITS[encoding](line[:count])
            assert (buffer.position(start + count), buffer.offset(*position)) == (position, start + count)
        assert buffer.offset(number, 999) == start + len(line)
    assert buffer.offset(len(lines), 0) == len(text)


def test_a_column_inside_a_character_means_its_start():
    assert TextBuffer("a😀b", Encoding.UTF16).offset(0, 2) == 1
    assert TextBuffer("a😀b", Encoding.UTF8).offset(0, 4) == 1


def test_half_a_surrogate_pair_is_one_unit():
    assert TextBuffer("\ud83db", Encoding.UTF16).position(2) == (0, 2)
