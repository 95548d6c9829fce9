SET 'parallelism.default' = '8';

CREATE TABLE clicks (
    user_id BIGINT,
    page STRING,
    clicked TIMESTAMP(3),
    WATERMARK FOR clicked AS clicked - INTERVAL '5' SECOND
) WITH (
    'connector' = 'kafka',
    'topic' = 'clicks',
    'properties.bootstrap.servers' = 'kafka:9092',
    'properties.group.id' = 'page-views',
    'format' = 'json'
);

CREATE TABLE page_views (page STRING, minute_end TIMESTAMP(3), views BIGINT) WITH (
    'connector' = 'print',
    'sink.parallelism' = '2'
);

CREATE TABLE visitors (total BIGINT) WITH ('connector' = 'print');

EXECUTE STATEMENT SET BEGIN
    INSERT INTO page_views
    SELECT page, window_end, COUNT(*)
    FROM TABLE(TUMBLE(TABLE clicks, DESCRIPTOR(clicked), INTERVAL '1' MINUTE))
    GROUP BY page, window_start, window_end;

    INSERT INTO visitors
    SELECT COUNT(DISTINCT user_id) FROM clicks;
END;
