const locale = new Intl.Locale("en-US", { hourCycle: "h23" });
console.log(`${locale}`, locale.region, locale.script, `${locale.maximize()}`, locale.minimize().baseName);
console.log(locale.weekInfo.firstDay, new Intl.Locale("ar").textInfo, new Intl.Locale(locale).hourCycle);
console.log(new Intl.NumberFormat(new Intl.Locale("de")).format(1234.5), (1234.5).toLocaleString(new Intl.Locale("de")));
console.log(Intl.NumberFormat.supportedLocalesOf(["xx", "DE-de"]), Intl.supportedValuesOf("unit").includes("liter"));
console.log([1, 2].map(new Intl.NumberFormat("en", Object.create({ minimumFractionDigits: 1 })).format));
console.log(new Intl.NumberFormat("en").formatRange(1, 3), new Intl.PluralRules("en").selectRange(1, 3));

class Loud extends Intl.ListFormat {
  format(items) {
    return super.format(items).toUpperCase();
  }
}
console.log(new Loud("en").format(["a", "b"]), "formatToParts" in Intl.DateTimeFormat.prototype);

for (const misuse of [() => new Intl.Locale(), () => new Intl.Locale("?"), () => Intl.supportedValuesOf("none")]) {
  try {
    misuse();
  } catch (error) {
    console.log(error.name);
  }
}
