// What the server says to a person, in Chinese. A journal keeps these in English, so they are looked up by their wording.
// Each `{}` stands for a value, and `{1}`, `{2}` for those values in order. A test finds every English part in the source.

export default [
  // Why a run ended.
  ["The run was cancelled.", "运行已取消。"],
  ["The time limit of {} s was reached.", "已达到 {1} 秒的时间上限。"],
  ["The step limit of {} was reached.", "已达到 {1} 步的步数上限。"],
  ["The model kept repeating itself.", "模型一直在重复。"],
  ["The answer was cut off at the model's token limit.", "回答达到模型的 token 上限，已被截断。"],
  [
    "The process that drove this run has died. Resume it to go on.",
    "执行这次运行的进程已退出。点“继续运行”即可接着做。",
  ],
  ["The answer did not fit its type in {} attempts. The last: {}", "回答连续 {1} 次不符合要求的类型。最后一次：{2}"],
  ["A hook refused the request to the model: {}", "钩子拒绝了发给模型的请求：{1}"],

  // What came of a call.
  ["Not run: the user denied this call.{}", "未执行：用户拒绝了这次调用。{1}"],
  [
    "Skipped by the user after an interruption. It may or may not have taken effect.{}",
    "调用中断后被用户跳过，是否生效未知。{1}",
  ],
  [" Reason: {}", "理由：{1}"],
  [
    "Not run again: this exact call was already made, with the result: {}",
    "未重复执行：完全相同的调用已经做过，结果是：{1}",
  ],

  // Why a reply was sent back. What the guard finds has a code, and the server words that in both languages.
  [
    "Your reply was cut off at the token limit, so nothing ran. Write it again, shorter.",
    "回复达到 token 上限被截断，没有执行任何调用。",
  ],

  // Why a lesson is skipped.
  ["there is no tool {}", "没有名为 {1} 的工具"],
  ["in its call of {}, {}", "调用 {1} 时，{2}"],

  // Slips and arguments.
  ["The reply is empty. Call a tool, or write an answer.", "回复是空的。请调用工具，或写出回答。"],
  [
    "That has no label. Begin with `Final Answer:` to finish, or with `Action:` and a tool's name to call it.",
    "缺少标签。要结束，请以 `Final Answer:` 开头；要调用工具，请写 `Action:` 和工具名。",
  ],
  ["{} No more tools can be used, so give a final answer.", "{1}不能再使用工具，请给出最终回答。"],
  ["That does not fit: {}", "不符合要求：{1}"],
  ["These arguments do not fit {}: {}.", "这些参数不符合 {1} 的要求：{2}。"],
  ["{} has no parameter {}. It takes {}.", "{1} 没有参数 {2}。它的参数是 {3}。"],
  ["There is no tool named {}.{} The tools are: {}.", "没有名为 {1} 的工具。{2}可用的工具有：{3}。"],
  [" Did you mean {}?", "是不是想用 {1}？"],
  ["The call to {} is cut off: {}. Write it again in full.", "对 {1} 的调用不完整（{2}）。请完整地重写。"],
  ["{}: {}. Write its input as {}.", "{1}：{2}。参数的写法是 {3}。"],
  ["{} must be {}, not {}", "{1} 必须是{2}，而不是 {3}"],
  ["{} is missing", "缺少 {1}"],
  ["at least {} long", "长度至少为 {1}"],
  ["at most {} long", "长度至多为 {1}"],
  ["at least {}", "不小于 {1} 的数"],
  ["at most {}", "不大于 {1} 的数"],
  ["more than {}", "大于 {1} 的数"],
  ["less than {}", "小于 {1} 的数"],
  ["one of {}", " {1} 之一"],
  ["written like {}", "形如 {1} 的写法"],
  ["a whole number", "整数"],

  // Requests that were refused.
  ["There is no run {}. /api/runs lists the ones there are.", "没有编号为 {1} 的运行记录。"],
  ["The task is empty. Say what the model should do.", "任务是空的。请写出要模型做什么。"],
  [
    "The task has {} characters; the limit is {}. Let a tool read it.",
    "任务有 {1} 个字符，上限是 {2}。请改由工具读取。",
  ],
  ["The body is over the limit of {} bytes. Send less.", "内容超过了 {1} 字节的上限，请缩短。"],
  ["The queue is full, with {} at work. {}", "队列已满，有 {1} 个任务正在运行。请稍后再试，或调高 --max-runs。"],
  [
    "The conversation has gone on elsewhere. Go to its latest turn, or start a branch.",
    "对话已在别处继续。请转到最新一轮，或另起分支。",
  ],
  ["Run {} is still {}. {}", "运行 {1} 还没有结束。请等它结束或取消它，再继续对话。"],
  ["Run {} is {}, and waits for no reply to that prompt. Look again.", "运行 {1} 已不再等待这条回复，请查看最新状态。"],
  ["Run {} was cancelled, so it waits for no decision. Resume it first.", "运行 {1} 已取消。请先继续运行，再做决定。"],
  [
    "Call {} is still at work. Wait until it has ended, see what it did, and decide then.",
    "调用 {1} 仍在执行。请等它结束，确认结果后再决定。",
  ],
  ["Call {} was already decided, and the first decision stands: {}", "调用 {1} 已有人处理，以先做的决定为准。"],
  [
    "Run {}, and this server does not. Start one that does, or use the command line.",
    "本服务器缺少这次运行所需的工具或目录（{1}）。请另启动一个服务器，或使用命令行。",
  ],
  ["No built-in tool wrote {} in run {}, or the file has been removed or replaced.", "文件 {1} 已被删除或替换。"],
];
