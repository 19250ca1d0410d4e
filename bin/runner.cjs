// Started, detached, for each job.
require('./launch.cjs').launch('runner');
