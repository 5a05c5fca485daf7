"""Nine tools for one person's banking, shares and bills, with fixed behaviour, for the tasks in money.jsonl.

All facts are invented, so a model cannot answer from memory.
Tools that change the world record what they did in EFFECTS, by which a run is judged.
The tasks and their labels are model-written and model-labelled.
"""

import re
from typing import Literal

# Before Python 3.12, pydantic refuses the TypedDict of the standard library.
from typing_extensions import TypedDict

EFFECTS: list[dict] = []

# In each table: the names that find an entry, then the entry.
ACCOUNTS = {
    "checking|current|活期|支票": {"account": "checking", "balance_usd": 2843.17, "interest_percent": 0.1},
    "saving|储蓄": {"account": "savings", "balance_usd": 15620.45, "interest_percent": 3.85},
    "holiday|vacation|travel|旅行|旅游|度假": {"account": "holiday", "balance_usd": 912.6, "interest_percent": 2.4},
}
SHARES = {
    "vlmr|velmar": {"symbol": "VLMR", "company": "Velmar Robotics", "price_usd": 84.35, "shares_held": 40},
    "orsk|orrisk": {"symbol": "ORSK", "company": "Orrisk Foods", "price_usd": 19.72, "shares_held": 135},
    "tndl|tindle": {"symbol": "TNDL", "company": "Tindle Energy", "price_usd": 231.9, "shares_held": 12},
    "qlkj|qinglan|青岚": {"symbol": "QLKJ", "company": "青岚科技", "price_usd": 46.58, "shares_held": 260},
}
BILL_FIELDS = ("bill_id", "biller", "service", "amount_usd", "due", "status")
BILLS = {
    names: dict(zip(BILL_FIELDS, row, strict=True))
    for names, row in {
        "701|voltmere|electric|power|电费|电力": (701, "Voltmere", "electricity", 118.42, "2031-03-21", "unpaid"),
        "702|clearbeck|water|水费": (702, "Clearbeck", "water", 43.75, "2031-03-09", "overdue"),
        "703|fibrelark|internet|broadband|网费|宽带": (703, "Fibrelark", "internet", 59.99, "2031-03-27", "unpaid"),
        "704|emberlow|gas|燃气|煤气": (704, "Emberlow", "gas", 76.3, "2031-03-05", "paid"),
    }.items()
}
PAYEES = {
    "nadia|frell": {"name": "Nadia Frell", "note": "landlady", "account_number": "60417725"},
    "owen|tarrow": {"name": "Owen Tarrow", "note": "brother", "account_number": "38820946"},
    "沈雨桐|yutong": {"name": "沈雨桐", "note": "钢琴老师 (piano teacher)", "account_number": "91553082"},
}
TRANSACTION_FIELDS = ("date", "merchant", "category", "amount_usd")
TRANSACTIONS = [
    ("2031-03-01", "Nadia Frell", "rent", 1175.0),
    ("2031-03-01", "Hollin Market", "groceries", 62.18),
    ("2031-03-02", "Wren Transit", "transport", 28.5),
    ("2031-03-03", "Saffron Yard", "dining", 47.9),
    ("2031-03-04", "Emberlow", "bills", 76.3),
    ("2031-03-05", "Marlpit Books", "shopping", 33.65),
    ("2031-03-06", "Hollin Market", "groceries", 81.07),
    ("2031-03-07", "Ironleaf Gym", "health", 39.0),
    ("2031-03-08", "松鹤面馆", "dining", 21.4),
    ("2031-03-09", "Corvid Cabs", "transport", 17.85),
    ("2031-03-10", "Pellow Opticians", "health", 214.55),
    ("2031-03-11", "Dunnock Bakery", "groceries", 9.6),
    ("2031-03-12", "Larch Outfitters", "shopping", 126.99),
    ("2031-03-13", "Kiln Coffee", "dining", 6.25),
]


class Repeat(TypedDict):
    """How a payment repeats."""

    every: Literal["week", "month"]
    times: int


def _find(table: dict[str, dict], text: object, what: str) -> dict:
    for names, row in table.items():
        if re.search(names, str(text), re.IGNORECASE):
            return dict(row)
    known = ", ".join(str(next(iter(row.values()))) for row in table.values())
    raise ValueError(f"there is no {what} {text!r}; choose from {known}")


def get_balances(accounts: list[str] | None = None) -> list[dict]:
    """Get the balance and interest rate of the user's bank accounts.

    Args:
        accounts: The accounts' names: checking, savings or holiday. Leave it out for all.
    """
    if not accounts or any(re.search(r"\ball\b|全部|所有", name, re.IGNORECASE) for name in accounts):
        return [dict(row) for row in ACCOUNTS.values()]
    return [_find(ACCOUNTS, name, "account") for name in accounts]


def list_transactions(
    search: str | None = None,
    category: Literal["rent", "groceries", "transport", "dining", "bills", "shopping", "health"] | None = None,
) -> dict:
    """List this month's spending, with its total.

    Args:
        search: Only spending at merchants whose name has one of these words.
        category: Only spending in this category.
    """
    text = (search or "").lower().replace("songhe", "松鹤")
    words = [word for word in re.findall(r"[a-z]{3,}|[\u4e00-\u9fff]{2}", text) if word != "the"]
    rows = [
        dict(zip(TRANSACTION_FIELDS, row, strict=True))
        for row in TRANSACTIONS
        if (not words or any(word in f"{row[1]} {row[2]}".lower() for word in words))
        and (not category or category.lower() == row[2])
    ]
    return {"transactions": rows, "total_usd": round(sum(row["amount_usd"] for row in rows), 2)}


def get_quote(symbol: str) -> dict:
    """Get a share's price, how many the user holds and what they are worth.

    Args:
        symbol: The ticker symbol or the company's name.
    """
    share = _find(SHARES, symbol, "share")
    return share | {"holding_value_usd": round(share["price_usd"] * share["shares_held"], 2)}


def list_bills(status: Literal["unpaid", "overdue", "paid"] | None = None) -> list[dict]:
    """List household bills with their amounts and due dates.

    Args:
        status: Only the bills with this status. Unpaid includes overdue.
    """
    wanted = {"unpaid", "overdue"} if status == "unpaid" else {status}
    return [dict(bill) for bill in BILLS.values() if not status or bill["status"] in wanted]


def list_payees() -> list[dict]:
    """List the people the user can pay, with who they are and their account numbers."""
    return [dict(row) for row in PAYEES.values()]


def move_money(source: str, target: str, amount: float) -> str:
    """Move money between the user's own accounts.

    Args:
        source: The account to take it from: checking, savings or holiday.
        target: The account to put it in.
        amount: How much, in USD.
    """
    start, end = _find(ACCOUNTS, source, "account"), _find(ACCOUNTS, target, "account")
    if float(amount) > start["balance_usd"]:
        raise ValueError(f"insufficient funds: {start['account']} holds {start['balance_usd']:.2f} USD")
    EFFECTS.append({"name": "move_money", "source": start["account"], "target": end["account"], "amount": amount})
    return f"Moved {amount} USD from {start['account']} to {end['account']}."


def pay_person(payee: str, amount: float, reference: str | None = None, repeat: Repeat | None = None) -> str:
    """Send money from the checking account to a saved payee.

    Args:
        payee: The payee's name or account number.
        amount: How much, in USD.
        reference: A note that the payee will see.
        repeat: How often and how many times to pay. Leave it out to pay once.
    """
    table = {f"{names}|{row['account_number']}": row for names, row in PAYEES.items()}
    name = _find(table, payee, "payee")["name"]
    schedule = f"{repeat['every']} x{repeat['times']}" if repeat and int(repeat["times"]) > 1 else None
    EFFECTS.append({"name": "pay_person", "payee": name, "amount": amount, "reference": reference, "repeat": schedule})
    return f"Payment of {amount} USD to {name} set up."


def pay_bill(bill: str, account: str = "checking") -> str:
    """Pay a household bill in full.

    Args:
        bill: The bill's id, biller or service.
        account: The account to pay from.
    """
    row, source = _find(BILLS, bill, "bill"), _find(ACCOUNTS, account or "checking", "account")["account"]
    if row["status"] == "paid":
        raise ValueError(f"the {row['service']} bill has already been paid")
    EFFECTS.append({"name": "pay_bill", "bill": row["service"], "account": source})
    return f"Paid {row['amount_usd']:.2f} USD to {row['biller']} from {source}."


def place_order(symbol: str, side: Literal["buy", "sell"], quantity: int, limit_price: float | None = None) -> str:
    """Buy or sell shares.

    Args:
        symbol: The ticker symbol or the company's name.
        side: Whether to buy or to sell.
        quantity: How many shares.
        limit_price: The worst price to accept, in USD. Leave it out to trade at the market price.
    """
    share = _find(SHARES, symbol, "share")
    if side == "sell" and int(quantity) > share["shares_held"]:
        raise ValueError(f"only {share['shares_held']} shares of {share['symbol']} are held")
    order = {"symbol": share["symbol"], "side": side, "quantity": int(quantity), "limit_price": limit_price}
    EFFECTS.append({"name": "place_order", **order})
    return f"Order placed to {side} {quantity} {share['symbol']}."


TOOLS = [
    get_balances,
    list_transactions,
    get_quote,
    list_bills,
    list_payees,
    move_money,
    pay_person,
    pay_bill,
    place_order,
]
READ_ONLY = [get_balances, list_transactions, get_quote, list_bills, list_payees]
