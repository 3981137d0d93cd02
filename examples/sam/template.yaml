AWSTemplateFormatVersion: "2010-09-09"
Description: A table whose read capacity scales, from the first deploy into a new account

Transform:
  - AWS::Serverless-2016-10-31
  # This line adds the role that scales the table. It comes last, so that it sees
  # what SAM generates. Run "slr install" once in the region first.
  - EnsureServiceLinkedRoles

Resources:
  Table:
    Type: AWS::Serverless::SimpleTable
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      ProvisionedThroughput: {ReadCapacityUnits: 1, WriteCapacityUnits: 1}

  ReadCapacity:
    Type: AWS::ApplicationAutoScaling::ScalableTarget
    Properties:
      ServiceNamespace: dynamodb
      ResourceId: !Sub table/${Table}
      ScalableDimension: dynamodb:table:ReadCapacityUnits
      MinCapacity: 1
      MaxCapacity: 10

  ReadScaling:
    Type: AWS::ApplicationAutoScaling::ScalingPolicy
    Properties:
      PolicyName: reads
      PolicyType: TargetTrackingScaling
      ScalingTargetId: !Ref ReadCapacity
      TargetTrackingScalingPolicyConfiguration:
        TargetValue: 70
        PredefinedMetricSpecification:
          PredefinedMetricType: DynamoDBReadCapacityUtilization
