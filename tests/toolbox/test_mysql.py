"""The sql tool on a real MariaDB, as a user who may do anything."""

import os
import uuid
from urllib.parse import urlsplit

import pymysql
import pytest
from support import require

from footwork import ToolError
from footwork.toolbox import sql_tool

SHOP = [
    "create table `客户` (id int primary key, `Full Name` text)",
    "create table orders (id int primary key, customer int, total decimal(8, 2))",
    "alter table orders add foreign key (customer) references `客户`(id)",
    "create table old (id int) engine = MyISAM",
    "insert into `客户` values (1, '张三')",
    "insert into orders values (1, 1, 1.5), (2, 1, 2)",
    "create function wipe() returns int begin delete from orders; return 1; end",
]


@pytest.fixture
def url():
    server = os.environ.get("FOOTWORK_TEST_MYSQL")
    require(server, "needs MariaDB; set FOOTWORK_TEST_MYSQL to the URL that `bash .ci/mariadb` prints")
    parts, name = urlsplit(server), f"footwork_test_{uuid.uuid4().hex}"
    account = {"host": parts.hostname, "port": parts.port, "user": parts.username, "password": parts.password}
    with pymysql.connect(**account, autocommit=True) as connection, connection.cursor() as cursor:
        for statement in [f"create database {name} character set utf8mb4", f"use {name}", *SHOP]:
            cursor.execute(statement)
        yield f"{server}/{name}"
        cursor.execute(f"drop database {name}")


def test_the_schema_and_rows(url):
    ask = sql_tool(url)
    assert "customer INTEGER(11) REFERENCES `客户`(id), total DECIMAL(8, 2))" in ask() and "mysql." not in ask()
    assert "`Full Name` /* '张三' */" in ask.options["brief"]("Who buys?")
    assert ask("select sum(total) as s from orders where 'a%' like 'a%' -- all") == "s\n3.50"
    assert ask("with c as (select * from 客户) select `Full Name` from c order by 1 limit 1") == "Full Name\n张三"
    assert ask("select * from orders o join 客户 c on c.id = o.customer").count("张三") == 2
    with pytest.raises(ToolError, match=r"(?s)Unknown column 'price'.*orders\(id"):
        ask("select price from orders")


def test_the_limits(url):
    assert sql_tool(url, max_rows=2)("select * from seq_1_to_100000000").startswith("seq\n1\n2\n(Only the first 2")
    with pytest.raises(ToolError, match="stopped after"):
        sql_tool(url, seconds=0.5)("select sum(crc32(seq)) from seq_1_to_100000000000")


def test_nothing_can_be_changed(url):
    ask, file = sql_tool(url), f"footwork-{uuid.uuid4().hex}"
    before = ask(), ask("select * from orders")
    for statement in (
        "delete from orders",
        "insert into old values (1)",
        "drop table old",
        "truncate orders",
        "select wipe()",
        "select 1; delete from orders",
        "set session transaction read write",
        "set statement tx_read_only = 0 for delete from orders",
        "begin not atomic set tx_read_only = 0; delete from orders; commit; end",
        f"select 1 into outfile '{file}'",
        f"select LOAD_FILE('{file}')",
        f"select id from orders into dumpfile '{file}'",
        f"select 1 /*! into outfile '{file}' */",
    ):
        with pytest.raises(ToolError):
            ask(statement)
    assert (ask(), ask("select * from orders")) == before
