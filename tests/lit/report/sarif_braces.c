// SARIF takes a lone brace in a message for part of a placeholder.
// RUN: %looplift report %s --format=sarif | python3 -c "import json, sys; \
// RUN:   run = json.load(sys.stdin)['runs'][0]; \
// RUN:   text = ''.join(rule['help']['text'] for rule in run['tool']['driver']['rules']); \
// RUN:   rest = text.replace('{{', '').replace('}}', ''); \
// RUN:   assert rest != text and not set(rest) & set('{}'), text"
double u[4096];

void filter(double carried) {
  for (int i = 0; i < 4096; i++)
    u[i] = carried = 0.5 * carried + u[i];
}
