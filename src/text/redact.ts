const CREDENTIAL_NAME =
  /^(?!.*_(?:SOCK|FILE|PATH|DIR)$).*(?:KEY|TOKEN|SECRET|PASSW|PASSPHRASE|_PWD|CREDENTIAL|AUTH(?!OR(?!IZ))|(?:^|_)(?:PASS|PAT)(?:_|$))/i;
/** A shorter value, such as `1` or `true`, would blank out ordinary words. */
const SHORTEST = 6;

/** Blanks the values of credential-named environment variables. */
export function redact(text: string): string {
  return Object.entries(process.env)
    .flatMap(([name, value = '']) =>
      CREDENTIAL_NAME.test(name) && value.length >= SHORTEST ? value : [],
    )
    .sort((a, b) => b.length - a.length)
    .reduce((clean, secret) => clean.replaceAll(secret, '[redacted]'), text);
}

/** The same for every string in a value. */
export function redactAll<Value>(value: Value): Value {
  return JSON.parse(
    JSON.stringify(value, (_, item: unknown) => (typeof item === 'string' ? redact(item) : item)),
  ) as Value;
}
