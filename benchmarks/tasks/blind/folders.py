"""The folders of three fictional small businesses, for the blind questions in folders.jsonl.

Each function in FOLDERS fills an empty directory with workbooks, documents and records.db, with the same content on
every run. The answers depend on the seeds and on the order of the draws. A model wrote the folders and the questions
without sight of the product: do not read them while tuning it.
"""

import random
from collections.abc import Callable
from datetime import date
from pathlib import Path

import xlsxwriter

from benchmarks.office_files import days, document, export, sheet, table

TIMBER_DOCUMENTS = {
    "Yard lease.pdf": """Lease of Yard 4, Sallow Drove
        Landlord: Pellingwold Estates Ltd. Tenant: Harrowfen Timber and Fencing Ltd.
        1. The term is six years, from 1 October 2022 to 30 September 2028.
        2. The rent is £27,600 a year, paid quarterly in advance. A deposit of £6,900 is held.
        3. The tenant may end this lease on 30 September 2026 by giving seven months' written notice.
        4. Timber may not be stacked higher than 3.5 metres. The landlord maintains the boundary ditch.""",
    "Terms of sale.docx": """Terms of sale
        Trade accounts are payable within 30 days. Everyone else pays on order.
        Delivery is £22 up to 10 miles and £38 from 10 to 25 miles. Orders over £650 travel free.
        Unused stock items may come back within 21 days, less a handling charge of 12.5%.
        Gates made to measure and timber cut to size cannot be returned.""",
    "Letter from sawmill.pdf": """Ombersedge Sawmills: prices for 2026
        18 November 2025
        Dear customer, log and treatment costs have risen again since our 3% increase last spring.
        From 9 February 2026, posts go up by 6.5%, sleepers by 8.25% and all boards by 4%.
        Orders placed by 23 January will be honoured at today's prices. The minimum load stays at six packs.""",
    "staff/Yard rules.md": """Yard rules
        We open at 7:30 on weekdays and close at noon on Saturdays.
        Only ticket holders drive the forklift. Check its tyres and horn each morning.
        Everyone may claim £85 a year for safety boots. Staff get 15% off their own purchases.""",
}


def timber(folder: Path) -> None:
    rng = random.Random(4107)
    prices = {"Fence post": 11.4, "Lap panel": 32.5, "Gravel board": 7.85, "Oak sleeper": 41, "Deck board": 13.2}
    buyers = ["Cash sale", "Tolliver Landscapes", "Brackwater Fencing", "Nether Oxley Builders", "Wrenfold Gardens"]
    sales = []
    for number, day in enumerate(days(rng, date(2025, 1, 2), 355, 220), 5001):
        item, quantity = rng.choice(list(prices)), rng.randint(2, 48)
        net = round(quantity * prices[item], 2)
        sales.append([day, f"T{number}", rng.choice(buyers), item, quantity, prices[item], net])
    with xlsxwriter.Workbook(folder / "Sales book 2025.xlsx", {"default_date_format": "dd/mm/yyyy"}) as book:
        above = ["Harrowfen Timber and Fencing - sales 2025", "All prices exclude VAT", ""]
        sheet(book, "Sales", above, "Date|Ticket|Customer|Item|Qty|Each (£)|Net (£)", sales, "TOTAL", [6])
        old = [[item, round(price * 0.93, 2)] for item, price in prices.items()]
        sheet(book, "Old prices", ["2024 prices - do not use"], "Item|Each (£)", old).hide()
    vehicles = [("Flatbed", 2019), ("Crane lorry", 2016), ("Tipper", 2021), ("Pickup", 2023)]
    fuel = []
    for day in days(rng, date(2025, 1, 2), 355, 64):
        litres = round(rng.uniform(35, 120), 1)
        fuel.append([f"{day:%d/%m/%Y}", rng.choice(vehicles)[0], litres, f"{litres * rng.uniform(1.38, 1.52):.2f}"])
    export(folder / "fuel card.csv", "Date|Vehicle|Litres|Cost", fuel)
    (folder / "staff").mkdir()
    for name, text in TIMBER_DOCUMENTS.items():
        document(folder / name, text)
    faults = ["brakes", "tyres", "clutch", "lights", "hydraulics"]
    repairs = [
        (rng.randint(1, 4), str(day), rng.choice(faults), rng.randrange(6000, 140000) / 100)
        for day in days(rng, date(2023, 1, 9), 1070, 46)
    ]
    table(folder, "vehicles", "name TEXT, year_bought INTEGER", vehicles)
    table(folder, "repairs", "vehicle_id INTEGER REFERENCES vehicles, done_on TEXT, fault TEXT, cost REAL", repairs)


RENTAL_DOCUMENTS = {
    "Rental agreement.docx": """Juniper Quay Party Rentals: rental agreement
        A deposit of 35% holds your date. The balance is due five days before the event.
        Cancel 30 or more days ahead and we refund the deposit less $45. After that we keep the deposit.
        Late returns cost $65 a day. Please return linens dry and unwashed.
        Lost items are charged at: folding chair $29, banquet table $118, tablecloth $24, patio heater $265.""",
    "Insurance summary.pdf": """Corvane Mutual: summary of coverage
        Insured: Juniper Quay Party Rentals LLC. Policy CM-48-20917.
        The policy runs from April 17, 2025 and expires on April 17, 2026. The annual premium is $5,340.
        General liability is limited to $2,000,000 per occurrence, with no deductible.
        Rental equipment is covered up to $180,000. The deductible is $750 for theft and $2,250 for wind or hail.""",
    "Crew handbook.md": """Crew handbook
        Two people go on every delivery, and four on any tent job. Call the customer 30 minutes out.
        Add extra ballast when gusts reach 18 mph. Tents must be cleared and taken down once gusts reach 32 mph.
        Keep heaters at least 10 feet from any sidewall. Using your own car pays 62 cents a mile.""",
    "laundry quote.txt": """Quote from Marlpit Linen Care, August 6, 2025
        Tablecloths are $3.15 each and napkins $0.55 each, washed and pressed. Wax removal is $6 extra.
        We collect on Mondays and return on Thursdays. The minimum order is $90. This quote is good for 60 days.""",
}


def rentals(folder: Path) -> None:
    rng = random.Random(8823)
    stock = {"Folding chair": (2.25, 180), "Banquet table": (11, 26), "Tablecloth": (9.5, 40), "Patio heater": (68, 8)}
    events = ["Wedding", "Corporate", "Birthday", "Graduation", "Fundraiser"]
    log = []
    for number, day in enumerate(days(rng, date(2024, 1, 5), 720, 260), 1200):
        item = rng.choice(list(stock))
        rate, most = stock[item]
        quantity = rng.randint(most // 6, most)
        log.append([number, day, rng.choice(events), item, quantity, rate, quantity * rate])
    with xlsxwriter.Workbook(folder / "Rental log.xlsx", {"default_date_format": "m/d/yyyy"}) as book:
        above = ["Juniper Quay Party Rentals", "Everything out the door, 2024-2025"]
        sheet(book, "Log", above, "Order #|Date Out|Event|Item|Units|Rate|Charge", log, "Grand total", [4, 6])
        owned = [[item, most * 3, f"Bay {bay}"] for bay, (item, (_, most)) in enumerate(stock.items(), 1)]
        sheet(book, "Inventory", ["Counted December 2025", ""], "Item|Owned|Location", owned)
    for name, text in RENTAL_DOCUMENTS.items():
        document(folder / name, text)
    names = ["Odalys Brennick", "Tobin Vashti", "Marguerite Okoro-Lund", "Desmond Pellerin", "Ilse Quarrington"]
    crew = [(name, "driver" if number < 2 else "installer", 21.5 + number) for number, name in enumerate(names)]
    shifts = [(rng.randint(1, 5), str(day), rng.randint(6, 21) / 2) for day in days(rng, date(2025, 4, 1), 214, 240)]
    table(folder, "crew", "name TEXT, role TEXT, hourly_rate REAL", crew)
    table(folder, "shifts", "crew_id INTEGER REFERENCES crew, work_date TEXT, hours REAL", shifts)


LIGHTING_DOCUMENTS = {
    "厂房租赁合同.docx": """厂房租赁合同
        出租方：栖岚置业有限公司。承租方：澄晖灯饰厂。厂房位于望禾工业园七栋，面积1150平方米。
        一、租期自2023年6月1日起，至2028年5月31日止。
        二、前两年月租金为18400元；自2025年6月1日起，月租金调整为19780元，至租期届满不再调整。
        三、押金55200元，退租验收后十五日内退还。提前退租须提前九十日书面通知。""",
    "售后保修政策.md": """售后保修政策
        吸顶灯、吊灯整灯保修24个月；筒灯、台灯保修18个月；户外壁灯保修30个月。
        保修期自经销商签收之日起算。私自改装或接错电压造成的损坏不予保修。
        运输破损须在签收后48小时内拍照反馈，由本厂免费补发。""",
    "经销商返利办法.docx": """2025年度经销商返利办法
        全年回款满20万元不足50万元的，返利1.5%；满50万元不足80万元的，返利2.8%；满80万元的，返利4.2%。
        返利按全年回款总额计算，于次年3月底前抵扣货款，不支付现金。
        跨区域窜货一经查实，取消当年返利。""",
    "春节放假通知.txt": """关于2026年春节放假的通知
        全厂2月11日至2月25日放假，2月26日正式开工。
        节前最后发货日为2月7日，请业务员提前通知客户。
        按时返岗的员工每人发放开工红包380元。""",
}


def lighting(folder: Path) -> None:
    rng = random.Random(6519)
    prices = {"吸顶灯": 128, "筒灯": 23.5, "吊灯": 460, "台灯": 86, "户外壁灯": 112}
    dealers = ["明澜灯具城", "禾悦家居", "拓川建材", "星垣照明", "锦棠装饰"]
    shipped = []
    for number, day in enumerate(days(rng, date(2025, 1, 3), 358, 200), 1):
        item, quantity = rng.choice(list(prices)), rng.randint(10, 160)
        shipped.append([number, day, rng.choice(dealers), item, quantity, prices[item], quantity * prices[item]])
    with xlsxwriter.Workbook(folder / "2025年出库台账.xlsx", {"default_date_format": 'yyyy"年"m"月"d"日"'}) as book:
        header = "序号|出库日期|经销商|品名|数量（盏）|单价（元）|金额（元）"
        sheet(book, "出库明细", ["澄晖灯饰厂2025年成品出库台账", "制表：仓库"], header, shipped, "合计", [4, 6])
    usual = {"车间": (3.2, 0.9, 0.5), "销售部": (1.3, 0.1, 0.8), "仓库": (0.7, 0.15, 0.2), "办公室": (0.9, 0.1, 0.3)}
    costs = []
    for month in range(1, 13):
        for team, amounts in usual.items():
            costs.append([f"{month}月", team, *(round(amount * rng.uniform(0.8, 1.25), 2) for amount in amounts)])
    with xlsxwriter.Workbook(folder / "费用汇总.xlsx") as book:
        above = ["2025年各部门费用汇总表", "单位：万元"]
        sheet(book, "2025年", above, "月份|部门|工资|水电费|其他费用", costs, "合计", [2, 3, 4])
    for name, text in LIGHTING_DOCUMENTS.items():
        document(folder / name, text)
    suppliers = [("岚芯电子", "驱动电源"), ("璞光玻璃", "灯罩"), ("铸禾五金", "灯体"), ("楠溪纸品", "包装箱")]
    orders = [
        (rng.randint(1, 4), str(day), rng.randrange(1800, 26000, 10), rng.choice(["已付款", "已付款", "未付款"]))
        for day in days(rng, date(2024, 7, 1), 540, 85)
    ]
    table(folder, "供应商", "名称 TEXT, 供应物料 TEXT", suppliers)
    table(folder, "采购单", "供应商id INTEGER REFERENCES 供应商, 下单日期 TEXT, 金额 REAL, 付款状态 TEXT", orders)


FOLDERS: dict[str, Callable[[Path], None]] = {"timber": timber, "rentals": rentals, "lighting": lighting}
