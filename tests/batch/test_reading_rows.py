"""Files of tasks, as spreadsheets and people save them."""

import io

import openpyxl
import pytest

from footwork.batch.rows import TasksFile
from footwork.batch.template import Template
from footwork.core.errors import SetupError

SHEET = 'id,prompt\n1,查询北京的天气\n2,"Say ""hi"", twice"\n'
TASKS = ["查询北京的天气", 'Say "hi", twice']


@pytest.fixture
def read(tmp_path):
    def tasks(data, name="tasks.csv", encoding=None, **template):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return [row.task for row in TasksFile(tmp_path / name, Template(**template), encoding).rows()]

    return tasks


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings(read, encoding, ending):
    assert read(SHEET.replace("\n", ending).encode(encoding)) == TASKS
    assert read(f'{{"prompt": "{TASKS[0]}"}}{ending * 2}'.encode(encoding), "tasks.jsonl") == TASKS[:1]


@pytest.mark.parametrize(
    "text",
    [
        'id;prompt\n1;查询北京的天气\n2;"Say ""hi"", twice"',
        'sep=;\nid;prompt\n1;查询北京的天气\n2;Say "hi", twice',
        'id\tprompt\n1\t查询北京的天气\n2\tSay "hi", twice',
        'id, Prompt \n1, 查询北京的天气\n2, "Say ""hi"", twice"',
        '编号，任务\n1，查询北京的天气\n2，Say "hi", twice',
        'prompt\n查询北京的天气\nSay "hi", twice',
        'id,prompt,,\n,,,\n1,查询北京的天气\n\n2,"Say ""hi"", twice",,,,\n,,,\n',
        f"Tasks for May,\n{SHEET}",
        f"任务\n{SHEET}",
        f"Exported,2026-05-01\n\n{SHEET}",
        'id,prompt\n1,查询北京的天气\n\ufeffid,prompt\n2,"Say ""hi"", twice"',
        '{"task": "查询北京的天气"}\n{"id": 2, "task": "Say \\"hi\\", twice"}',
    ],
)
def test_layouts(read, text):
    assert read(text) == TASKS


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Résumé for José", "cp1252"),
        ("Enviar informações sobre a promoção", "cp1252"),
        ("請查詢臺北今天的天氣", "big5"),
        ("안녕하세요 오늘 날씨 어때요", "cp949"),
    ],
)
def test_another_encoding_is_never_taken_for_gbk(read, text, encoding):
    data = f"prompt\n{text}\n".encode(encoding)
    assert read(data) == read(data, encoding=encoding) == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_little_chinese_among_much_ascii_is_read(read, encoding):
    plain = f"{'x' * 1000}\n" * 1000
    assert read(f"prompt\n{plain}查询北京的天气\n{plain}".encode(encoding))[1000] == "查询北京的天气"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "is empty"),
        (b"PK\x03\x04....", "workbook"),
        ("id,text\n1,hello", "line 1: there is no column 'prompt', only 'id', 'text'.*--column"),
        ("id,text,kind\n1,hello,task\n2,bye,task", "line 1: there is no column 'prompt'"),
        ("prompt,prompt\na,b", "2 columns are named 'prompt'"),
        ("id,prompt\n1,a\n2,hello, world", "line 3 has 3 cells"),
        ('id,prompt\n1,"never closed\n2,b', "line 2 has a cell that opens with a quote"),
        ("```csv\nprompt\na\n```", "backticks"),
        ("prompt\na\x00", "line 2 has a NUL"),
        pytest.param("prompt\n" + "x" * 1_000_001, "line 2: The task has 1,000,001", id="long task"),
        pytest.param("prompt\n" + "x" * 5_000_000, "line 2 is over", id="long line"),
        ("prompt\n你好".encode("utf-16")[:-1], "cut short"),
        ('{"prompt": "a"}\n["b"]', "line 2: write one object"),
        ('{"prompt": "a"}\n{"promt": "b"}', "line 2: there is no column 'prompt'"),
        ('{"prompt": "a"}\n{"prompt": "b",}', "line 2, column .*Remove the comma"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, data, cause):
    with pytest.raises(SetupError, match=cause):
        read(data)


def test_a_template_takes_cells_as_text(read):
    sheet = "城市,a.b\n北京,{城市}\n,\nOslo,\n"
    assert read(sheet, text="{{{城市}}} {a.b}") == ["{北京} {城市}", "{Oslo} "]
    assert read('{"n": 1, "tags": ["猫"]}\n{"n": null, "tags": ""}', text="{n} {tags}") == ['1 ["猫"]', ""]
    assert read(sheet, column="a.b") == ["{城市}", ""]
    with pytest.raises(SetupError, match="no column 'town', only '城市'"):
        read(sheet, text="{城市} {town}")
    with pytest.raises(SetupError, match="names no column"):
        read(sheet, text="Hello")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('id\tprompt\n1\t"Hello\n2\tsecond\n3\tIt is 27"\n', "line 2 has a quote that opens a cell"),
        ("task,question\nSummarise,Why?\n", "could each hold the task"),
    ],
)
def test_a_file_that_can_be_read_in_two_ways_is_refused(read, text, told):
    with pytest.raises(SetupError, match=told):
        read(text)


def test_cells_reach_the_task_as_they_were_written(read):
    assert read('{"n": 1234567890.123456789, "v": 3.10}', "t.jsonl", text="{n} {v}") == ["1234567890.123456789 3.10"]


def workbook(*rows, hidden=()):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Tasks")
    for row in rows:
        sheet.append(row)
    sheet["A3"].number_format = "0000"
    for number in hidden:
        sheet.row_dimensions[number].hidden = True
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_a_workbook_is_read_as_it_is_shown(read):
    data = workbook(["May"], ["id", "city"], [7, "北京"], [8, "Oslo"], [9.5, "Rome"], hidden=[4])
    assert read(data, "tasks.xlsx", text="{id} {city}") == ["0007 北京", "", "9.5 Rome"]
    with pytest.raises(SetupError, match="line 2 has a formula with no saved value"):
        read(workbook(["id", "prompt"], [1, '="Hi "&A2']), "tasks.xlsx")
