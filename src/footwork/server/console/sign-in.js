// What a person sees in the console's place while the server does not take their token.

import { fill, h, labelled } from "./dom.js";
import { form, submit } from "./form.js";
import { t } from "./language.js";
import { signIn } from "./token.js";

/** The page beneath is only hidden, so all that was typed is still there afterwards. */
export function signInPage(element) {
  const link = h("input", { type: "password", autocomplete: "off" });

  async function send() {
    const isTaken = await signIn(link.value).catch(() => {
      throw new Error(t("noResponse"));
    });
    if (!isTaken) throw new Error(t("wrongToken"));
    show(false);
  }

  function show(shown) {
    if (shown === document.body.classList.contains("signed-out")) return;
    document.body.classList.toggle("signed-out", shown);
    link.value = "";
    const content = [
      h("h1", t("signIn")),
      h("p", t("signedOut")),
      form(send, labelled(t("link"), link), submit(t("signIn"))),
    ];
    fill(element, shown && h("div.page.short", content));
  }

  addEventListener("signedout", () => show(true));
  addEventListener("signedin", () => show(false));
}
