"""Nine tools of an online shop's back office, with fixed behaviour, for the tasks in shop.jsonl.

All facts are invented, so a model cannot answer from memory.
Tools that change the world record what they did in EFFECTS, by which a run is judged.
The tasks and their labels are model-written and model-labelled.
"""

import ast
import operator
import re
from typing import Literal

# Before Python 3.12, pydantic refuses the TypedDict of the standard library.
from typing_extensions import TypedDict

EFFECTS: list[dict] = []

Currency = Literal["USD", "EUR", "GBP", "CNY", "JPY"]

ORDER_FIELDS = ("order_id", "customer", "product", "quantity", "total_usd", "status", "note")
ORDERS = {
    row[0]: dict(zip(ORDER_FIELDS, row, strict=True))
    for row in [
        (4101, "Mara Quill", "Fenwick kettle", 2, 129.8, "delivered", "Left with a neighbour."),
        (4102, "Tobias Renn", "Lumo desk lamp", 3, 115.35, "shipped", "With Kestrel Post, tracking code KP77315."),
        (4103, "Priya Oakes", "Alder chopping board", 1, 27.6, "delayed", "Held at the depot by flooding."),
        (4104, "Dario Voss", "Nimbus blanket", 4, 349.0, "delivered", "Signed for at reception."),
        (4105, "林晓雯", "青瓷茶杯", 6, 85.2, "shipped", "由飞羽快递承运，运单号 FY90428。"),
        (4106, "Mara Quill", "Pebble mug", 5, 58.75, "shipped", "With Kestrel Post, tracking code KP77902."),
        (4107, "Elke Brandt", "Fenwick kettle", 1, 64.9, "cancelled", "Cancelled before packing."),
        (4108, "Jonah Pike", "Tern backpack", 2, 146.5, "delayed", "Waiting for the supplier."),
        (4109, "周子昂", "竹编收纳篮", 2, 43.8, "delivered", "本人签收。"),
        (4110, "Dario Voss", "Pebble mug", 2, 23.5, "cancelled", "Ordered twice by mistake."),
        (4111, "Priya Oakes", "Lumo desk lamp", 1, 38.45, "delivered", "Left in the porch."),
        (4112, "Elke Brandt", "Nimbus blanket", 2, 174.5, "packing", "To be gift-wrapped."),
    ]
}
# Names that find the product, then its title, units in stock, price in USD and shelf.
STOCK = {
    "fenwick|kettle": ("Fenwick kettle", 143, 64.9, "B7"),
    "lumo|lamp": ("Lumo desk lamp", 8, 38.45, "D2"),
    "alder|board": ("Alder chopping board", 267, 27.6, "A5"),
    "nimbus|blanket": ("Nimbus blanket", 56, 87.25, "F1"),
    "pebble|mug": ("Pebble mug", 412, 11.75, "C9"),
    "tern\\b|backpack": ("Tern backpack", 0, 73.25, "E4"),
    "青瓷|茶杯|celadon|tea ?cup": ("青瓷茶杯", 318, 14.2, "C3"),
    "竹编|收纳篮|bamboo|basket": ("竹编收纳篮", 74, 21.9, "G6"),
}
CUSTOMERS = {
    "mara|quill": "Mara Quill lives in Harrowmere. Her phone number is 555-0142. She has 1860 loyalty points.",
    "tobias|renn": "Tobias Renn lives in Skelby. His phone number is 555-0177. He has 315 loyalty points.",
    "priya|oakes": "Priya Oakes lives in Dunmarrow. Her phone number is 555-0119. She has 742 loyalty points.",
    "dario|voss": (
        "Dario Voss lives in Port Ansel, where he runs a guest house with eleven rooms. He opened his account in 2019 "
        "after meeting us at a trade fair, and buys mostly bedding and crockery, usually just before the summer "
        "season. His phone number is 555-0163. He has 5240 loyalty points. In 2022 a parcel of his went to the wrong "
        "address and was replaced free of charge. In 2023 he asked to be taken off the newsletter, and for invoices "
        "to be made out to the guest house. The front desk is closed in the early morning, and he takes deliveries "
        "only on Thursdays. He has asked twice whether the blankets will come in green, and would like to hear when "
        "they do. His account is looked after by Sunniva Holt. He has always paid on time."
    ),
    "elke|brandt": "Elke Brandt lives in Wendlow. Her phone number is 555-0128. She has 96 loyalty points.",
    "jonah|pike": "Jonah Pike lives in Carrow Fell. His phone number is 555-0154. He has 1275 loyalty points.",
    "林晓雯|xiaowen": "林晓雯住在云溪市，电话是 555-0186，现有积分 2370 分。",
    "周子昂|zi'?ang": "周子昂住在临枫镇，电话是 555-0191，现有积分 684 分。",
}
PER_DOLLAR = {"USD": 1.0, "EUR": 0.88, "GBP": 0.76, "CNY": 7.15, "JPY": 152.0}
OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


class Callback(TypedDict):
    """The person to ring about a ticket."""

    name: str
    phone: str


def _evaluate(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_evaluate(operand)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            return OPERATORS[type(op)](_evaluate(left), _evaluate(right))
    raise ValueError("only numbers, + - * / and brackets are allowed")


def get_order(order_id: int) -> dict:
    """Get an order's customer, product, quantity, total, status and delivery note.

    Args:
        order_id: The order's number.
    """
    if int(order_id) not in ORDERS:
        raise ValueError(f"there is no order {order_id}")
    return dict(ORDERS[int(order_id)])


def list_orders(
    customer: str | None = None,
    status: Literal["packing", "shipped", "delayed", "delivered", "cancelled"] | None = None,
) -> list[dict]:
    """List the shop's orders.

    Args:
        customer: Only the orders of the customer with this name.
        status: Only the orders with this status.
    """
    return [
        {key: order[key] for key in ("order_id", "customer", "total_usd", "status")}
        for order in ORDERS.values()
        if (not customer or customer.lower() in order["customer"].lower()) and (not status or status == order["status"])
    ]


def check_stock(products: list[str]) -> list[dict]:
    """Get the units in stock, the price and the warehouse shelf of products.

    Args:
        products: The products' names.
    """
    rows = []
    for product in products:
        found = [
            dict(zip(("product", "in_stock", "price_usd", "shelf"), row, strict=True))
            for names, row in STOCK.items()
            if re.search(names, product, re.IGNORECASE)
        ]
        rows += found or [{"product": product, "error": "not in the catalogue"}]
    return rows


def find_customer(name: str) -> str:
    """Look up a customer's town, phone number, loyalty points and account notes.

    Args:
        name: The customer's name.
    """
    found = [text for names, text in CUSTOMERS.items() if re.search(names, name, re.IGNORECASE)]
    return "\n".join(found) or "No customer found."


def convert_currency(amount: float, source: Currency, target: Currency) -> str:
    """Convert money to another currency at today's rate.

    Args:
        amount: How much to convert.
        source: The currency it is in.
        target: The currency wanted.
    """
    return f"{float(amount) / PER_DOLLAR[source] * PER_DOLLAR[target]:.2f} {target}"


def calculate(expression: str) -> str:
    """Evaluate an arithmetic expression.

    Args:
        expression: Numbers with + - * / and brackets, such as (2 + 3) * 4.
    """
    plain = re.sub(r"(?<=\d),(?=\d{3})", "", expression).replace("×", "*").replace("÷", "/").strip()
    try:
        tree = ast.parse(plain, mode="eval")
    except SyntaxError:
        raise ValueError(f"not an arithmetic expression: {expression}") from None
    return f"{_evaluate(tree.body):.12g}"


def refund_order(order_id: int, amount: float | None = None, restock: bool = False) -> dict:
    """Refund an order, in full or in part.

    Args:
        order_id: The order's number.
        amount: How much to refund in USD. Leave it out to refund the whole order.
        restock: Whether to put the goods back in stock.
    """
    order = get_order(order_id)
    EFFECTS.append({"name": "refund_order", "order_id": order_id, "amount": amount, "restock": restock})
    return {"order_id": order_id, "refunded_usd": order["total_usd"] if amount is None else amount}


def send_sms(phone: str, message: str) -> str:
    """Send a text message.

    Args:
        phone: The recipient's phone number.
        message: The text to send.
    """
    EFFECTS.append({"name": "send_sms", "phone": phone, "message": message})
    return "Message sent."


def open_ticket(
    description: str,
    priority: Literal["low", "normal", "high"] = "normal",
    tags: list[str] | None = None,
    callback: Callback | None = None,
) -> str:
    """Open a ticket for the support team.

    Args:
        description: What the ticket is about.
        priority: How urgent it is.
        tags: Labels for the ticket.
        callback: The name and phone number of someone to ring back.
    """
    EFFECTS.append(
        {"name": "open_ticket", "description": description, "priority": priority, "tags": tags, "callback": callback}
    )
    return "Ticket opened."


TOOLS = [
    get_order,
    list_orders,
    check_stock,
    find_customer,
    convert_currency,
    calculate,
    refund_order,
    send_sms,
    open_ticket,
]
READ_ONLY = [get_order, list_orders, check_stock, find_customer, convert_currency, calculate]
