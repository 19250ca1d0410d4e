import type { Ecosystem } from './ecosystem.ts';
import { go } from './go.ts';
import { javascript } from './javascript/index.ts';
import { jvm } from './jvm.ts';
import { python } from './python/index.ts';
import { ruby } from './ruby.ts';
import { rust } from './rust.ts';

export const ECOSYSTEMS: Ecosystem[] = [javascript, python, rust, go, jvm, ruby];
