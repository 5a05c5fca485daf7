"""Everyday words, and the English ones that tools' descriptions use for them.

A sentence encoder knows that 天气 is weather, but places many short words near everything. A word list does not guess.
"""

import re

LONGEST_TEXT = 20_000
"""Characters of a text that are glossed."""
_ENTRIES = """
    email: 邮件 邮箱 电邮; sms text: 短信; message: 消息 信息 留言; phone number: 电话 手机 号码
    contact: 联系人 通讯录; address: 地址; channel: 频道 群里; file: 文件; document: 文档
    folder directory: 文件夹 目录; database: 数据库; spreadsheet: 表格; note: 笔记 便签 备忘 备注
    todo task: 待办 任务; list: 清单 列表; report: 报告; image photo: 图片 照片; calendar event: 日历 日程
    event: 活动; meeting: 会议; room: 房间 会议室; appointment: 预约; reminder: 提醒; alarm: 闹钟; timer: 定时 计时
    time: 时间 几点; date: 日期; minutes: 分钟; hours: 小时; weeks: 星期数; monday: 周一 星期一
    tuesday: 周二 星期二; wednesday: 周三 星期三; thursday: 周四 星期四; friday: 周五 星期五; saturday: 周六 星期六
    sunday: 周日 周天 星期日 星期天; today: 今天 今晚; tomorrow: 明天 明早 明晚; weather: 天气
    weather temperature: 温度 气温 多少度; forecast: 预报; rain: 下雨; snow: 下雪; sunny: 晴天; city: 城市
    news: 新闻; order: 订单; product: 商品 产品; stock inventory: 库存 存货 有货 还剩 on_hand remaining inventory
    quantity available: 数量; price cost: 价格 价钱 单价 售价 定价 多少钱 costs? prices? fares?
    amount total: 金额 总额; discount: 折扣 优惠; customer: 客户 顾客; member: 会员 成员; user: 用户; employee: 员工
    student: 学生; patient: 病人 患者; points: 积分; invoice: 发票; bill: 账单; expense: 报销 支出 费用
    refund: 退款 退钱 reimburse money_back; payment: 付款 支付; account: 账户 账号; balance: 余额; transfer: 转账
    salary: 工资; tax: 税率; interest: 利息 利率; share stock: 股价 股票; currency exchange rate: 汇率 兑换
    convert: 换算 换成 转换 折合; currency USD: 美元 美金 dollars?; currency CNY RMB: 人民币 yuan
    currency EUR: 欧元 euros?; currency JPY: 日元 yen; currency GBP: 英镑 sterling
    parcel package delivery: 包裹 快递 物流; status: 状态 进度; ticket: 工单 车票 门票; issue: 故障; project: 项目
    priority: 优先级; high priority: 高优先 紧急 加急 urgent(?:ly)?; low: 低优先; tag: 标签; title: 标题
    server: 服务器; flight: 航班 机票; train: 火车 高铁; bus: 公交; hotel: 酒店 宾馆; restaurant table: 餐厅 餐馆
    route: 路线; distance: 距离 多远; km kilometres: 公里 千米; mile: 英里; kg kilograms: 公斤 千克 kilos?
    celsius: 摄氏; fahrenheit: 华氏; weight: 重量 体重 多重; height: 高度 海拔 多高; length: 长度; area: 面积
    population: 人口; book: 图书 书籍 本书; author: 作者; loan: 借阅 贷款; renew: 续借 续费; course: 课程
    grade score: 成绩 分数; leave: 请假 年假; movie: 电影; music song: 音乐 歌曲; playlist: 歌单; play: 播放
    volume: 音量; recipe: 菜谱 食谱; shopping: 购物 grocery; light: 灯; brightness: 亮度 dim; thermostat: 空调 暖气
    door: 房门 大门; kitchen: 厨房; bedroom: 卧室; living room: 客厅; translate: 翻译; english: 英语 英文
    chinese: 中文; doctor: 医生; medicine: 药品; open hours: 营业 开放 开门; service: 服务; log: 日志; version: 版本
    restart: 重启; close: 关闭; cancel: 取消; delete: 删除; pay: 支付 缴 payments?; move: 转到 移动 移到; buy: 买
    sell: 卖; assign: 分配 指派; comment: 评论 评语; delayed: 延误 延迟; late: 迟到; absent: 缺席 缺勤; parent: 家长
    booking: 预订; seat: 座位; night: 晚上 每晚; schedule timetable: 课表 时间表; month: 每月; policy: 规定 政策
"""
_GLOSSES = {
    re.compile(rf"\b{word.replace('_', ' ')}\b" if word.isascii() else word, re.IGNORECASE): english.strip()
    for english, _, listed in (entry.partition(":") for entry in re.split(r"[;\n]", _ENTRIES))
    for word in listed.split()
} | {re.compile(r"(?<!\w)#[a-z]"): "channel", re.compile(r"[$€£¥]\d"): "amount"}
_ANY = re.compile("|".join(pattern.pattern for pattern in _GLOSSES), re.IGNORECASE)


def glosses(text: str) -> str:
    """The English for each listed word in `text`."""
    if not _ANY.search(text := text[:LONGEST_TEXT]):
        return ""
    return " ".join(dict.fromkeys(english for word, english in _GLOSSES.items() if word.search(text)))


def listed_words(text: str) -> list[str]:
    return _ANY.findall(text)
