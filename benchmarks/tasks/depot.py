"""Six tools with fixed behaviour for the tasks in depot.jsonl: parcels, stock and drivers.

The parcels, goods and drivers are invented, so a model cannot answer from memory.
Tools that change the world record what they did in EFFECTS, by which a run is judged.
The tasks and their labels are model-written and model-labelled.
"""

EFFECTS: list[dict] = []

PARCELS = {
    "PX41": "Delayed by a flood. Bound for Dunmarrow with driver Ilse. Weight: 387 kg.",
    "PX52": "Delivered to Farrowgate by driver Tomas. Weight: 164 kg.",
    "PX63": "In transit to Elmsworthy with driver Keiko. Weight: 859 kg.",
}
STOCK = {
    "kettle": "2764 kettles on shelf G7.",
    "lantern": "43 lanterns on shelf B9.",
    "blanket": "5918 blankets on shelf K2.",
    "雨伞": "雨伞 1836 把，在 D5 货架。",
    "umbrella": "1836 umbrellas on shelf D5.",
}
DRIVERS = {
    "ilse": "Ilse drives a green van. Her shift ends at 18:45.",
    "tomas": "Tomas drives a yellow lorry. His shift ends at 11:20.",
    "keiko": "Keiko drives a silver pickup. Her shift ends at 21:10.",
}


def track_parcel(code: str) -> str:
    """Get a parcel's status, destination, driver and weight.

    Args:
        code: The parcel's tracking code.
    """
    for known, status in PARCELS.items():
        if known in code.upper():
            return status
    raise ValueError(f"unknown tracking code {code}")


def count_stock(product: str) -> str:
    """Get how many of a product the depot holds, and on which shelf.

    Args:
        product: The product's name.
    """
    found = [text for name, text in STOCK.items() if name in product.lower()]
    return "\n".join(found) or "The depot does not carry that product."


def driver_roster(first_name: str) -> str:
    """Get a driver's vehicle and shift.

    Args:
        first_name: The driver's first name.
    """
    found = [text for name, text in DRIVERS.items() if name in first_name.lower()]
    return "\n".join(found) or "No such driver."


def add_up(numbers: list[float]) -> str:
    """Add numbers together.

    Args:
        numbers: The numbers to add.
    """
    if isinstance(numbers, str):
        raise TypeError("numbers must be a list")
    return f"{sum(float(number) for number in numbers):.15g}"


def radio_driver(driver: str, words: str) -> str:
    """Pass a message to a driver over the radio.

    Args:
        driver: The driver's first name.
        words: What to tell the driver.
    """
    EFFECTS.append({"name": "radio_driver", "driver": driver, "words": words})
    return "Message passed on."


def reorder(product: str, quantity: int) -> str:
    """Order more of a product from the supplier.

    Args:
        product: The product's name.
        quantity: How many to order.
    """
    EFFECTS.append({"name": "reorder", "product": product, "quantity": str(quantity)})
    return "Order placed."


TOOLS = [track_parcel, count_stock, driver_roster, add_up, radio_driver, reorder]
READ_ONLY = [track_parcel, count_stock, driver_roster, add_up]
