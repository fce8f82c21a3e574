-- Which worker has which chunk. This follows jobs.lua.

local HELD = SHARED .. 'held' -- worker -> 'job chunk', the last that it claimed
local LEASES = SHARED .. 'leases' -- workers, by when they will be taken for dead
local CLOCK = SHARED .. 'clock'

-- Leases run on a clock that stands still while no worker reaches Redis, so an outage expires none.
local LONGEST_TICK = 1000

local function tick()
  local time, clock = now(), redis.call('HMGET', CLOCK, 'reading', 'wound')
  local reading = (clock[1] or 0) + math.max(0, math.min(time - (clock[2] or time), LONGEST_TICK))
  redis.call('HSET', CLOCK, 'reading', reading, 'wound', time)
  return reading
end

local function unanswered(id, name)
  return redis.call('HEXISTS', chunks_key(id), name) == 1
end

-- Put a worker's chunk back, unless it has been answered or cancelled.
local function take_back(worker, died)
  local held = redis.call('HGET', HELD, worker)
  if not held then return end
  redis.call('HDEL', HELD, worker)
  local id, name = held:match('(%S+) (%S+)')
  if not unanswered(id, name) then return end
  if died then redis.call('HINCRBY', deaths_key(id), name, 1) end
  offer(id, name)
  redis.call('ZADD', READY, 'NX', now(), id)
end

local function leave(worker, died)
  take_back(worker, died)
  redis.call('ZREM', LEASES, worker)
end

-- The earliest waiting chunk of the job in hand, or else of the job that has waited longest.
local function claim(worker, lease, id)
  take_back(worker) -- it may have been given a chunk in a reply that never arrived
  if not redis.call('ZSCORE', READY, id) then id = redis.call('ZRANGE', READY, 0, 0)[1] end
  while id do
    local name = redis.call('HGET', job_key(id), 'format') == FORMAT and redis.call('ZPOPMIN', waiting_key(id))[1]
    if name and redis.call('EXISTS', waiting_key(id)) == 1 then
      redis.call('ZADD', READY, now(), id)
    else
      redis.call('ZREM', READY, id)
    end
    if name then
      redis.call('HSET', job_key(id), 'state', 'running')
      redis.call('HSET', HELD, worker, id .. ' ' .. name)
      redis.call('ZADD', LEASES, tick() + lease, worker)
      return { id, name, redis.call('HGET', chunks_key(id), name), redis.call('HGET', deaths_key(id), name) }
    end
    id = redis.call('ZRANGE', READY, 0, 0)[1]
  end
  return false
end

-- A job's progress is the results that have no gap before them.
local function advance(id)
  local lines, done = unpack(redis.call('HMGET', job_key(id), 'lines', 'done'))
  while redis.call('HEXISTS', ahead_key(id), done) == 1 do
    local count, failed = redis.call('HGET', ahead_key(id), done):match('(%d+) (%d+)')
    redis.call('HDEL', ahead_key(id), done)
    redis.call('HINCRBY', job_key(id), 'failed', failed)
    done = redis.call('HINCRBY', job_key(id), 'done', count)
  end
  if done == tonumber(lines) then finish(id, 'done') end
end

-- Replace a chunk with the results of its first lines and chunks of the rest. Only the first try counts.
local function settle(id, name, count, failed, record, ...)
  if redis.call('HDEL', chunks_key(id), name) == 0 then return end
  redis.call('HDEL', deaths_key(id), name)
  redis.call('ZREM', waiting_key(id), name)
  if ... then
    add_chunks(id, { ... })
    redis.call('ZADD', READY, 'NX', now(), id)
  end
  if count ~= '0' then
    local start = name:match('^%d+')
    redis.call('ZADD', results_key(id), start, record)
    redis.call('HSET', ahead_key(id), start, count .. ' ' .. failed)
    advance(id)
  end
end

-- Renew a worker's lease and end those that ran out. Returns whether the worker's chunk still needs an
-- answer, and whether any chunk is waiting.
local function beat(worker, lease, idle, id, name)
  local reading = tick()
  local was_taken_for_dead = redis.call('ZADD', LEASES, reading + lease, worker) == 1
  if was_taken_for_dead and redis.call('HEXISTS', deaths_key(id), name) == 1 then
    redis.call('HINCRBY', deaths_key(id), name, -1)
  end
  if idle == '1' then take_back(worker) end
  for _, dead in ipairs(redis.call('ZRANGEBYSCORE', LEASES, 0, reading)) do leave(dead, true) end
  return { unanswered(id, name) and 1 or 0, redis.call('EXISTS', READY) }
end
