// The queries about jobs that a caller may send over MCP or HTTP, besides the request itself.
import { Type } from 'typebox';
import { LIMITS } from './limits.ts';

export const Detail = Type.Enum(['compact', 'full'], {
  description: 'Default compact. full adds the request, report, grade and events',
});

export const Cursor = Type.Integer({
  minimum: 0,
  description: 'Give the events after this event_cursor. 0 gives all',
});

export const WaitSeconds = Type.Number({ minimum: 0, maximum: LIMITS.waitSeconds });

export const ListLimit = Type.Integer({ minimum: 1, description: 'How many of the newest' });
