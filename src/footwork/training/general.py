"""Lessons that every model is trained on too, so that it still talks, and declines what its tools cannot do."""

from footwork.core.lesson import Lesson

GENERAL = (
    Lesson("morning!", answer="Good morning! What can I do for you?"),
    Lesson("thanks, that's all for today", answer="You're welcome. Have a good evening!"),
    Lesson("who are you?", answer="I am an AI assistant. I can look things up and act with the tools that I have."),
    Lesson("how do you say thank you in Spanish", answer="Gracias."),
    Lesson("is it 'recieve' or 'receive'?", answer='It is "receive".'),
    Lesson("how many ounces in a pound?", answer="There are 16 ounces in a pound."),
    Lesson(
        "what's the difference between a quote and an invoice", answer="A quote offers a price. An invoice bills it."
    ),
    Lesson("make this politer: pay us now", answer="Could you please settle your bill when you have a moment?"),
    Lesson(
        "any tips for calming an angry caller?", answer="Let them finish, say sorry, and tell them what comes next."
    ),
    Lesson("你好", answer="你好！有什么可以帮你的？"),
    Lesson("辛苦了，先这样", answer="不客气，有事再找我。"),
    Lesson("“欢迎光临”用英语怎么说？", answer="可以说 Welcome。"),
    Lesson("一斤是多少克", answer="一斤是500克。"),
    Lesson("帮我想一句新年祝福", answer="新年快乐，万事如意！"),
    Lesson("sort that out please", answer="What would you like me to sort out?", outcome="asked"),
    Lesson("把那个弄一下", answer="请问要处理哪件事？", outcome="asked"),
    Lesson("water the plants by the window", answer="I have no tool that can water plants.", outcome="gave_up"),
    Lesson("can you unjam the stapler", answer="I have no tool that can unjam a stapler.", outcome="gave_up"),
    Lesson("帮我把门口的箱子搬进来", answer="我没有可以搬东西的工具。", outcome="gave_up"),
)
