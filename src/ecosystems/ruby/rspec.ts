import { LIMITS } from '../../contract/limits.ts';
import { type Collector, explain, figureOf, type LineReader, type Reader } from '../reader.ts';

const SUMMARY = /^\d+ examples?, \d+ failures?(?:, \d+ pending)?(?:, \d+ errors? occurred .*)?$/;
/** A line of the closing list, as in `rspec ./spec/cart_spec.rb:9 # Cart discounts`. */
const RERUN = /^rspec '?(?:\.\/)?(\S+?\.rb)(?::\d+|\[[\d:]+\])'? # (.*)/;

export const rspec: Reader = {
  runner: 'RSpec',
  opens: /^\$ (?:bundle exec |bin\/)?rspec(?: [^;&|]*)?$/,
  endings: ['.rb'],
  read,
  signs: {
    failedTest: /^rspec \S+ # (.+)/,
    red: /^\d+ examples?, (?:[1-9]\d* failures?|0 failures.* occurred outside)/,
    green: /^\d+ examples?, 0 failures(?:, \d+ pending)?$/,
  },
};

function read(found: Collector): LineReader {
  /** The failures' messages. The closing list has the same order, and only it gives their files. */
  let messages: string[][] = [];
  let message: string[] | undefined;
  let isInFailures = false;
  let hasFinished = false;

  return (line) => {
    const isSummary = hasFinished && SUMMARY.test(line);
    hasFinished = line.startsWith('Finished in ');
    const [, file, name] = (found.isRecognised && RERUN.exec(line)) || [];
    const unloaded = /^An error occurred while loading (?:\.\/)?(\S+\.rb)\./.exec(line)?.[1];

    if (isSummary) {
      const [failed, skipped] = [figureOf(line, 'failures?'), figureOf(line, 'pending')];
      found.summary({ passed: figureOf(line, 'examples?') - failed - skipped, failed, skipped });
      found.isCutShort ||= line.includes(' occurred ');
    } else if (name !== undefined) found.fail(name, { file, message: messages.shift() ?? [] });
    else if (unloaded) {
      message = found.fail(unloaded, { file: unloaded, isLoadError: true }).message;
    } else if (line === 'Failures:') [isInFailures, messages] = [true, []];
    else if (hasFinished) [isInFailures, message] = [false, undefined];
    else if (isInFailures && line.startsWith(`  ${messages.length + 1}) `)) {
      message = messages.length < LIMITS.namedFailures ? [] : undefined;
      if (message) messages.push(message);
    } else if (!/^\s*(?:# |Failure\/Error: |rspec )/.test(line)) explain(message, line);
    return isSummary || name !== undefined || line === 'Failed examples:';
  };
}
