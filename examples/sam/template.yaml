AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: A table whose read capacity scales, from the first deploy into a new account

Resources:
  Roles:
    Type: Custom::ServiceLinkedRoles
    Properties:
      ServiceToken: !ImportValue ensure-slr-service-token
      ServiceTimeout: 320
      AWSServiceNames: [dynamodb.application-autoscaling.amazonaws.com]

  Table:
    Type: AWS::Serverless::SimpleTable
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      ProvisionedThroughput: {ReadCapacityUnits: 1, WriteCapacityUnits: 1}

  ReadCapacity:
    Type: AWS::ApplicationAutoScaling::ScalableTarget
    DependsOn: Roles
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
