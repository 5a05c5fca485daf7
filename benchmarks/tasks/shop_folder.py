"""The folder of a fictional aquarium shop, for the tuning questions in shop_folder.jsonl.

The owners keep some files in English and some in Chinese. The function in FOLDERS fills an empty directory with the
same content on every run. The answers depend on the seed and on the order of the draws. A model wrote the folder and
the questions.
"""

import random
from collections.abc import Callable
from datetime import date
from pathlib import Path

import xlsxwriter

from benchmarks.office_files import days, document, export, sheet, table

DOCUMENTS = {
    "Shop lease.pdf": """Retail lease: 212 Alderwick Parade
        Landlord: Fenmarch Holdings Inc. Tenant: Lantern Reef Aquarium Supply.
        1. The lease starts on March 1, 2024 and ends on February 28, 2029.
        2. Base rent is $3,150 a month. The security deposit is $7,875.
        3. The tenant pays for water, and for any damage from a leaking tank.
        4. To renew, the tenant must give written notice by August 31, 2028.""",
    "Returns policy.docx": """Returns and guarantees
        Unopened dry goods may be returned within 28 days with a receipt.
        Tanks are guaranteed against leaks for 36 months. Filters and heaters are guaranteed for 14 months.
        Special orders need a 40% deposit and cannot be returned.""",
    "调价通知.docx": """汐澜水族器材厂调价通知
        尊敬的客户：因原材料涨价，自2026年3月16日起，过滤器供货价上调7.5%，加热棒上调5%，鱼缸价格不变。
        每批起订金额由2万元提高到2.6万元。此前已付定金的订单仍按原价执行。""",
    "Closing up.md": """Closing up
        Check that every display tank reads between 24 and 26 degrees, and top up the sumps.
        Leave a float of $175 in the till. Bank the rest on Tuesdays and Fridays.""",
    "parking.txt": """Parking
        Stalls 14 and 15 behind the shop are ours. Deliveries use the lane door before 10 am.""",
}


def aquarium(folder: Path) -> None:
    rng = random.Random(2951)
    prices = {"Starter tank": 89.5, "Canister filter": 134, "Heater": 27.75, "Gravel bag": 12.4, "Flake food": 8.95}
    sales = []
    for day in days(rng, date(2025, 1, 2), 360, 190):
        item, quantity = rng.choice(list(prices)), rng.randint(1, 12)
        channel = rng.choice(["Shop", "Shop", "Online", "Trade"])
        sales.append([day, channel, item, quantity, prices[item], round(quantity * prices[item], 2)])
    with xlsxwriter.Workbook(folder / "Sales 2025.xlsx", {"default_date_format": "d mmm yyyy"}) as book:
        above = ["Lantern Reef Aquarium Supply: sales for 2025", "Before tax", ""]
        sheet(book, "Sales", above, "Date|Channel|Product|Qty|Price|Amount", sales, "Total", [3, 5])
        draft = [[item, round(price * 1.08, 2)] for item, price in prices.items()]
        sheet(book, "Draft prices", ["Ideas for 2026"], "Product|Price", draft).hide()
    makers = ["汐澜水族器材厂", "沐川玻璃制品", "青渚饲料"]
    imports = [
        [day, rng.choice(makers), rng.randint(8, 70), round(rng.uniform(2, 4.5), 2)]
        for day in days(rng, date(2023, 1, 5), 1080, 42)
    ]
    with xlsxwriter.Workbook(folder / "国内进货.xlsx", {"default_date_format": "yyyy/m/d"}) as book:
        above = ["国内进货记录（2023—2025年）", "金额单位：万元（人民币）"]
        sheet(book, "进货", above, "日期|厂家|箱数|货款", imports, "合计", [2, 3])
    bills = [
        [f"2025-{month:02}", utility, f"{rng.uniform(low, low * 1.7):.2f}"]
        for month in range(1, 13)
        for utility, low in [("Electricity", 410), ("Water", 130)]
    ]
    export(folder / "utilities.csv", "Month|Utility|Billed", bills)
    for name, text in DOCUMENTS.items():
        document(folder / name, text)
    clients = [("Pemberlow Dental", 340), ("Jade Heron Restaurant", 910), ("Orrin Library", 220), ("Hotel Sable", 680)]
    visits = [
        (rng.randint(1, 4), str(day), rng.randrange(70, 260, 5), int(rng.random() < 0.8))
        for day in days(rng, date(2024, 6, 1), 575, 110)
    ]
    table(folder, "clients", "name TEXT, tank_litres INTEGER", clients)
    columns = "client_id INTEGER REFERENCES clients, visited_on TEXT, fee REAL, paid INTEGER"
    table(folder, "cleaning_visits", columns, visits)
    table(folder, "staff", "name TEXT", [("Imogen Trask",), ("Wen Jiahao",), ("Rafe Okonedo",)])
    parts = ["Air pump", "Light tube", "Impeller", "Hose clamp"]
    repairs = [(rng.randint(1, 110), rng.randint(1, 3), rng.choice(parts), rng.randint(1, 4)) for _ in range(47)]
    columns = "visit_id INTEGER REFERENCES cleaning_visits, staff_id INTEGER REFERENCES staff, part TEXT, qty INTEGER"
    table(folder, "repairs", columns, repairs)


FOLDERS: dict[str, Callable[[Path], None]] = {"aquarium": aquarium}
